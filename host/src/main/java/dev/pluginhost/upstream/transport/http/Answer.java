package dev.pluginhost.upstream.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Text;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/** Passes on the response to one POST, and knows whether an answer is still owed. */
final class Answer extends Bookmark {
  /** A stream that the server ends by itself leaves its socket for the next request. */
  private static final Duration TO_END_THE_STREAM = Duration.ofSeconds(1);

  private final Posted request;
  private final TransportListener listener;
  private final Consumer<HttpFields> onHeaders;
  private final CompletableFuture<Void> arrived = new CompletableFuture<>();

  /** Completes when a response is open that the server may never end. */
  private final CompletableFuture<Void> open = new CompletableFuture<>();

  private final AtomicInteger streams = new AtomicInteger();
  private volatile Optional<JsonNode> strayError = Optional.empty();

  Answer(Posted request, TransportListener listener, Consumer<HttpFields> onHeaders) {
    this.request = request;
    this.listener = listener;
    this.onHeaders = onHeaders;
    if (request.id.isEmpty()) {
      arrived.complete(null);
    }
  }

  @Override
  public void onHeaders(HttpFields headers, boolean isEventStream) {
    streams.addAndGet(isEventStream ? 1 : 0);
    onHeaders.accept(headers);
    if (isEventStream || !headers.contains(HttpHeader.CONTENT_LENGTH)) {
      open.complete(null);
    }
  }

  @Override
  public void event(String name, byte[] data) {
    if (!name.equals("message")) {
      return;
    }
    listener.onMessageDuring(request.bytes, data);
    if (isOwed() && request.isAnsweredBy(data)) {
      arrived.complete(null);
    } else if (isOwed() && strayError.isEmpty()) {
      strayError = Posted.errorIn(data);
    }
  }

  /** The listener has had the answer from another stream. */
  void arrivedElsewhere() {
    arrived.complete(null);
  }

  boolean isOwed() {
    return !arrived.isDone();
  }

  /** Whether the server has sent an error under another id, or under none. */
  boolean hasStrayError() {
    return strayError.isPresent();
  }

  /** Runs {@code action} once the listener has the answer. */
  void whenArrived(Runnable action) {
    Futures.whenDone(arrived, action);
  }

  /** {@code verdict}, or an end to a response that stays open when nothing more is owed on it. */
  CompletableFuture<SendOutcome> hangingUpOn(
      CompletableFuture<SendOutcome> verdict, Scheduler scheduler) {
    CompletableFuture<SendOutcome> bounded = new CompletableFuture<>();
    Futures.forward(verdict, bounded);
    Runnable hangUp =
        () -> {
          bounded.complete(SendOutcome.SENT);
          verdict.cancel(true);
        };
    Futures.whenDone(
        CompletableFuture.allOf(open, arrived),
        () -> Futures.whenDone(verdict, scheduler.schedule(TO_END_THE_STREAM, hangUp)::cancel));
    return bounded;
  }

  /** How many event streams the server has opened for it. */
  int streams() {
    return streams.get();
  }

  /** Passes on the body of a successful response that has ended, and gives the verdict so far. */
  SendOutcome finish(Exchange.Completed response) {
    if (isOwed() && response.body().length > 0) {
      event("message", response.body());
    }
    return isOwed() ? new SendOutcome.MaybeSent(lack(response)) : SendOutcome.SENT;
  }

  private String lack(Exchange.Completed response) {
    return strayError
        .map(error -> error.isObject() ? error.path("message") : error)
        .map(
            said ->
                "the server's response holds an error under another id, and no answer (%s)"
                    .formatted(Text.excerpt(said.asText(), 300)))
        .orElse(
            "the server's response (HTTP %d) ended without an answer".formatted(response.status()));
  }
}
