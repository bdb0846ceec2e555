package dev.pluginhost.upstream.transport.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Streamable HTTP with a session: one POST for each message, and a GET stream for what the server
 * says unasked.
 */
final class StreamableHttpTransport implements Transport {
  // In lower case, as the TypeScript SDK sends them: some servers know no other spelling.
  static final String VERSION = "mcp-protocol-version";
  private static final String SESSION = "mcp-session-id";

  /** How long an answer that its own response lacks may take to come on the GET stream. */
  private static final Duration ELSEWHERE = Duration.ofSeconds(2);

  private final Exchanges exchanges;
  private final URI url;
  private final TransportListener listener;
  private final Scheduler scheduler;
  private final Consumer<CompletableFuture<?>> goodbyes;
  private final Map<String, String> headers = new ConcurrentHashMap<>();
  private final Map<String, Answer> awaited = new ConcurrentHashMap<>();
  private final Verdicts verdicts;
  private final NoticeStream notices;
  private volatile boolean greeted;
  private volatile boolean answersOnGet;

  StreamableHttpTransport(
      Exchanges exchanges,
      URI url,
      TransportListener listener,
      Scheduler scheduler,
      Consumer<CompletableFuture<?>> goodbyes) {
    this.exchanges = exchanges;
    this.url = url;
    this.listener = listener;
    this.scheduler = scheduler;
    this.goodbyes = goodbyes;
    verdicts = new Verdicts(listener);
    notices = new NoticeStream(exchanges, url, headers, listener, scheduler, this::onNotice);
  }

  @Override
  public CompletableFuture<SendOutcome> send(byte[] bytes) {
    Posted message = new Posted(bytes);
    return verdicts
        .beforeSending(message)
        .map(CompletableFuture::completedFuture)
        .orElseGet(() -> post(message));
  }

  @Override
  public void negotiated(String revision) {
    headers.put(VERSION, revision);
    greeted = true;
  }

  @Override
  public void close() {
    exchanges.close();
    if (headers.containsKey(SESSION)) {
      goodbyes.accept(exchanges.delete(url, headers));
    }
  }

  private CompletableFuture<SendOutcome> post(Posted message) {
    Verdicts.Phase sentIn = phase();
    if (sentIn == Verdicts.Phase.OPENING && message.method().equals(Posted.HANDSHAKE)) {
      // That of an earlier handshake, which the server rejected.
      headers.remove(SESSION);
    }
    Answer answer = new Answer(message, listener, fields -> onAccepted(message, fields, sentIn));
    message.id.ifPresent(id -> awaited.put(id, answer));
    CompletableFuture<SendOutcome> verdict =
        Futures.then(
            exchanges.post(url, headers, message, answer),
            exchange -> {
              if (answer.isOwed() && !answer.lastEventId().isEmpty()) {
                return new Resumption(exchanges, url, headers, answer, scheduler).after(exchange);
              }
              return exchange instanceof Exchange.Completed response && response.isSuccess()
                  ? conclude(answer, response, sentIn)
                  : completedFuture(verdicts.ofFailed(message, exchange, sentIn));
            });
    message.id.ifPresent(id -> Futures.whenDone(verdict, () -> awaited.remove(id, answer)));
    return answer.hangingUpOn(verdict, scheduler);
  }

  private Verdicts.Phase phase() {
    if (!greeted) {
      return Verdicts.Phase.OPENING;
    }
    return headers.containsKey(SESSION) ? Verdicts.Phase.SESSION : Verdicts.Phase.UNNAMED_SESSION;
  }

  /** Some servers only take a request on its POST, and answer it on the GET stream. */
  private CompletableFuture<SendOutcome> conclude(
      Answer answer, Exchange.Completed response, Verdicts.Phase sentIn) {
    if (sentIn != Verdicts.Phase.OPENING) {
      // In case the server has refused the "initialized" notification.
      notices.openOnce();
    }
    if (!(answer.finish(response) instanceof SendOutcome.MaybeSent unanswered)) {
      return completedFuture(SendOutcome.SENT);
    }
    if (sentIn == Verdicts.Phase.OPENING) {
      return completedFuture(new SendOutcome.Refused(unanswered.reason()));
    }
    if (answer.hasStrayError() || !notices.mayCarry()) {
      return completedFuture(unanswered);
    }
    if (answersOnGet || response.status() == HttpStatus.ACCEPTED_202) {
      return completedFuture(SendOutcome.SENT);
    }
    CompletableFuture<SendOutcome> verdict = new CompletableFuture<>();
    answer.whenArrived(() -> verdict.complete(SendOutcome.SENT));
    Cancellable timer = scheduler.schedule(ELSEWHERE, () -> verdict.complete(unanswered));
    Futures.whenDone(verdict, timer::cancel);
    return verdict;
  }

  private void onAccepted(Posted message, HttpFields fields, Verdicts.Phase sentIn) {
    String session = fields.get(SESSION);
    if (session != null && !session.isEmpty()) {
      headers.put(SESSION, session);
    }
    if (sentIn != Verdicts.Phase.OPENING && message.id.isEmpty()) {
      // Not before the "initialized" notification, which is the first message in a session.
      notices.openOnce();
    }
  }

  private void onNotice(byte[] message) {
    listener.onMessage(message);
    for (String id : Posted.answeredBy(message)) {
      Answer answer = awaited.get(id);
      if (answer != null) {
        answersOnGet = true;
        answer.arrivedElsewhere();
      }
    }
  }
}
