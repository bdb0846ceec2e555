package dev.pluginhost.upstream.transport.http;

import com.google.common.collect.Comparators;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.concurrent.Backoff;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Text;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Fetches the rest of a response whose stream ended before the answer. It only listens: the request
 * is never sent again, so whatever goes wrong, the verdict stays "maybe sent".
 */
final class Resumption {
  private static final Duration FIRST_DELAY = Duration.ofMillis(100);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(5);

  /** As long as the TypeScript SDK tries. A server that is gone for longer has lost the call. */
  private static final Duration PATIENCE = Duration.ofMillis(2500);

  private static final Set<Integer> FINAL =
      Set.of(HttpStatus.NOT_FOUND_404, HttpStatus.METHOD_NOT_ALLOWED_405);

  private final Exchanges exchanges;
  private final URI url;
  private final Map<String, String> headers;
  private final Answer answer;
  private final Scheduler scheduler;
  private final CompletableFuture<SendOutcome> verdict = new CompletableFuture<>();
  private final Backoff backoff = new Backoff(FIRST_DELAY, LONGEST_DELAY);
  private volatile Duration waitedInVain = Duration.ZERO;
  private volatile Cancellable pending = Cancellable.NONE;

  Resumption(
      Exchanges exchanges,
      URI url,
      Map<String, String> headers,
      Answer answer,
      Scheduler scheduler) {
    this.exchanges = exchanges;
    this.url = url;
    this.headers = headers;
    this.answer = answer;
    this.scheduler = scheduler;
  }

  /** Goes on for as long as the server opens streams, or until the result is cancelled. */
  CompletableFuture<SendOutcome> after(Exchange first) {
    // A server may leave the resumed stream open after the answer.
    answer.whenArrived(() -> verdict.complete(SendOutcome.SENT));
    Futures.whenDone(verdict, () -> pending.cancel());
    Cancellable onClose = exchanges.whenClosed(() -> giveUp(Exchanges.CLOSED));
    Futures.whenDone(verdict, onClose::cancel);
    reopenAfter(first);
    return verdict;
  }

  private synchronized void reopenAfter(Exchange ended) {
    Duration wait = Comparators.max(backoff.next(), answer.pauseAfter(ended));
    waitedInVain = waitedInVain.plus(wait);
    await(scheduler.schedule(wait, this::open));
  }

  private void open() {
    String place = answer.lastEventId();
    int streams = answer.streams();
    CompletableFuture<Exchange> stream;
    synchronized (this) {
      stream = exchanges.listen(url, answer.resuming(headers), answer);
      await(() -> stream.cancel(true));
    }
    Futures.whenDone(
        stream,
        exchange ->
            ended(exchange, answer.streams() > streams, !place.equals(answer.lastEventId())),
        failure -> giveUp(Text.of(failure)));
  }

  private void await(Cancellable step) {
    pending = step;
    if (verdict.isDone()) {
      step.cancel();
    }
  }

  private void ended(Exchange exchange, boolean streamed, boolean advanced) {
    if (streamed) {
      waitedInVain = Duration.ZERO;
      if (advanced) {
        backoff.reset();
      }
    }
    // A server that has not seen the old stream end yet says 409, or 400.
    boolean mayPass =
        exchange instanceof Exchange.Completed response
            ? !FINAL.contains(response.status()) && !response.saysSessionIsUnknown()
            : !(exchange instanceof Exchange.Denied);
    if (!answer.lastEventId().isEmpty()
        && (streamed || (mayPass && waitedInVain.compareTo(PATIENCE) < 0))) {
      reopenAfter(exchange);
    } else {
      giveUp(exchange.reason());
    }
  }

  private void giveUp(String reason) {
    verdict.complete(
        new SendOutcome.MaybeSent(
            "the server's response ended without an answer, and could not be resumed: " + reason));
  }
}
