package dev.pluginhost.serve.http;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** Turns away strangers, and web pages that try to reach the host through the user's browser. */
final class AccessGuard {
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile(
          "(?i)(localhost\\.?|127(\\.[0-9]{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:[0-9]+)?");

  private final HttpOptions options;
  private final Set<Grant.Issuer> issuers;

  AccessGuard(HttpOptions options, Set<Grant.Issuer> issuers) {
    this.options = options;
    this.issuers = issuers;
  }

  void checkOrigin(HttpCall call) {
    if (options.tls() instanceof Tls.Own && !call.isEncrypted() && !call.isFromThisMachine()) {
      throw HttpError.forbidden("This host takes plain HTTP from its own machine only; use https");
    }
    String host = call.header("Host").orElse("");
    // A page whose own name has been pointed at 127.0.0.1 is same-origin, and only this shows it.
    if (options.isPrivate() && !LOOPBACK_HOST.matcher(host).matches()) {
      throw HttpError.forbidden("The Host header does not name this machine");
    }
    Optional<String> origin = call.header("Origin");
    if (origin.isPresent()
        && !Ascii.equalsIgnoreCase(origin.get().replaceFirst("^https?://", ""), host)) {
      throw HttpError.forbidden("Requests from other origins are refused");
    }
  }

  /** What the request's token allows, if that includes {@code route}. */
  Grant admit(HttpCall call, HttpRoute route) {
    Grant grant = identify(call);
    if (!grant.admitsTo(route)) {
      throw HttpError.forbidden("This token is limited, and may not use this route");
    }
    return grant;
  }

  boolean isAdmin(HttpCall call) {
    return !options.requiresToken() || AccessToken.same(call.token(), options.token().value());
  }

  Grant identify(HttpCall call) {
    if (isAdmin(call)) {
      return Grant.ADMIN;
    }
    for (Grant.Issuer issuer : issuers) {
      Optional<Grant> grant = issuer.recognise(call.token());
      if (grant.isPresent()) {
        return grant.get();
      }
    }
    call.setHeader("WWW-Authenticate", "Bearer");
    throw new HttpError(
        HttpStatus.UNAUTHORIZED_401,
        "UnauthorizedError",
        "Send \"Authorization: Bearer TOKEN\"; \"plugin-host token\" prints it");
  }
}
