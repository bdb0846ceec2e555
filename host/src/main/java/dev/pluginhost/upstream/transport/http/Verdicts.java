package dev.pluginhost.upstream.transport.http;

import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Decides what an unsuccessful exchange means for the message that it carried, and for the session.
 * Those are two questions: a reply under a call's own id is its answer, whatever the status.
 */
final class Verdicts {
  /** How far a connection has come. */
  enum Phase {
    OPENING,
    /** The server has a session, which it may forget. */
    SESSION,
    /** The server was greeted, and gave its session no id. */
    UNNAMED_SESSION,
    STATELESS
  }

  /**
   * The statuses that find fault with the HTTP request itself, before its body is acted on. Any
   * other may be a tool's own, or that of a service behind it.
   */
  private static final Set<Integer> AT_THE_DOOR =
      Set.of(
          HttpStatus.METHOD_NOT_ALLOWED_405,
          HttpStatus.NOT_ACCEPTABLE_406,
          HttpStatus.PROXY_AUTHENTICATION_REQUIRED_407,
          HttpStatus.LENGTH_REQUIRED_411,
          HttpStatus.PAYLOAD_TOO_LARGE_413,
          HttpStatus.URI_TOO_LONG_414,
          HttpStatus.UNSUPPORTED_MEDIA_TYPE_415,
          HttpStatus.MISDIRECTED_REQUEST_421,
          HttpStatus.UPGRADE_REQUIRED_426,
          HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431);

  /** How servers turn away a handshake that they cannot read. A plainer one may pass. */
  private static final Set<Integer> UNREADABLE =
      Set.of(
          HttpStatus.BAD_REQUEST_400,
          HttpStatus.UNPROCESSABLE_ENTITY_422,
          HttpStatus.INTERNAL_SERVER_ERROR_500);

  private final TransportListener listener;
  private volatile Optional<SendOutcome> sessionLost = Optional.empty();

  Verdicts(TransportListener listener) {
    this.listener = listener;
  }

  /** Whether a refusal would have met any message, so that its body is no answer to this one. */
  static boolean turnsAwayConnection(Exchange.Completed response, Phase phase) {
    return phase == Phase.OPENING && response.isBusy();
  }

  /**
   * The verdict on a request that must not go out, since an earlier answer showed the session to be
   * lost. The host then starts a new one, and lets the calls that are under way finish.
   */
  Optional<SendOutcome> beforeSending(Posted message) {
    return message.id.isPresent() ? sessionLost : Optional.empty();
  }

  /** The verdict on any exchange but a successful one. */
  SendOutcome ofFailed(Posted message, Exchange exchange, Phase phase) {
    if (exchange instanceof Exchange.Unreached unreached) {
      return new SendOutcome.NotSent(unreached.reason());
    }
    if (exchange instanceof Exchange.Broken broken) {
      return new SendOutcome.MaybeSent(broken.reason());
    }
    if (exchange instanceof Exchange.Denied denied) {
      return ofDenied(message, denied, phase);
    }
    Exchange.Completed response = (Exchange.Completed) exchange;
    if (turnsAwayConnection(response, phase)) {
      listener.onClosed(CloseReason.busy(response.reason(), response.retryAfter()));
      return new SendOutcome.MaybeSent(response.reason());
    }
    Optional<byte[]> answer = message.answerIn(response);
    if (hasLostSession(message, response, phase, answer.isPresent())) {
      SendOutcome notSent = new SendOutcome.NotSent("the session is lost: " + response.reason());
      sessionLost = Optional.of(notSent);
      if (answer.isEmpty() || message.isHarmless()) {
        return notSent;
      }
    }
    if (answer.isPresent()) {
      listener.onMessage(answer.get());
      return SendOutcome.SENT;
    }
    return isRefusal(message, response)
        ? new SendOutcome.Refused(response.reason())
        : new SendOutcome.MaybeSent(response.reason());
  }

  private SendOutcome ofDenied(Posted message, Exchange.Denied denied, Phase phase) {
    Optional<byte[]> answer = message.answerIn(denied.response());
    if (answer.isPresent() && !message.isHarmless()) {
      listener.onDiagnostic(denied.reason());
      listener.onMessage(answer.get());
      // Without a challenge, the 401 may be that of a service behind the tool.
      if (!denied.scopeOnly()
          && denied.response().headers().contains(HttpHeader.WWW_AUTHENTICATE)) {
        listener.onClosed(CloseReason.unauthorized(denied.reason()));
      }
      return SendOutcome.SENT;
    }
    // Without its tool list, a connection is of no use.
    boolean isNeeded = phase == Phase.OPENING || message.method().equals("tools/list");
    if (message.isExtra() || (denied.scopeOnly() && !isNeeded)) {
      return new SendOutcome.Refused(denied.reason());
    }
    listener.onClosed(CloseReason.unauthorized(denied.reason()));
    return new SendOutcome.NotSent(denied.reason());
  }

  private static boolean hasLostSession(
      Posted message, Exchange.Completed response, Phase phase, boolean answered) {
    if (phase != Phase.SESSION && phase != Phase.UNNAMED_SESSION) {
      return false;
    }
    if (response.saysSessionIsUnknown()) {
      return true;
    }
    // A new session would be sent the same, and meet the same 404.
    boolean lacksMethod =
        message.id.isEmpty()
            || message.isExtra()
            || (message.isProbe() && answered && response.mentions(JsonRpc.METHOD_NOT_FOUND));
    return phase == Phase.SESSION && response.status() == HttpStatus.NOT_FOUND_404 && !lacksMethod;
  }

  private static boolean isRefusal(Posted message, Exchange.Completed response) {
    int status = response.status();
    if (message.method().equals(Posted.HANDSHAKE)) {
      return UNREADABLE.contains(status);
    }
    // A refused probe would prove life, though the server may have lost the session and say so in
    // its own way.
    if (message.isProbe()) {
      return status == HttpStatus.TOO_MANY_REQUESTS_429;
    }
    return message.isHarmless() ? HttpStatus.isClientError(status) : AT_THE_DOOR.contains(status);
  }
}
