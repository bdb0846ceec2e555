package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP+SSE transport of 2024-11-05: answers come on one GET stream, which names the URL to POST
 * to.
 */
final class SseTransport implements Transport {
  /** What came of asking a server for this transport. */
  sealed interface Offer {
    /** The stream is open, and has named its endpoint. */
    record Made() implements Offer {}

    record None() implements Offer {}

    /** There may be such a stream, and something keeps the host from it. */
    record Barred(CloseReason reason) implements Offer {}
  }

  final CompletableFuture<Offer> offer = new CompletableFuture<>();

  private final Exchanges exchanges;
  private final URI url;
  private final TransportListener listener;
  private final Scheduler scheduler;
  private final Verdicts verdicts;
  private final AtomicReference<@Nullable String> ended = new AtomicReference<>();
  private volatile Cancellable stream = Cancellable.NONE;
  private volatile URI postUrl;
  private volatile Map<String, String> headers = Map.of();

  SseTransport(Exchanges exchanges, URI url, TransportListener listener, Scheduler scheduler) {
    this.exchanges = exchanges;
    this.url = url;
    this.listener = listener;
    this.scheduler = scheduler;
    verdicts = new Verdicts(listener);
    postUrl = url;
  }

  /** Messages may be sent once the {@link #offer} is made. */
  void open() {
    CompletableFuture<Exchange> opened = exchanges.listen(url, Map.of(), this::event);
    stream = () -> opened.cancel(true);
    if (ended.get() != null) {
      stream.cancel();
    }
    Futures.whenDone(opened, this::streamEnded, failure -> end(CloseReason.of(Text.of(failure))));
  }

  @Override
  public CompletableFuture<SendOutcome> send(byte[] bytes) {
    String reason = ended.get();
    if (reason != null) {
      // The server would still run a call, but its answer could not arrive.
      return completedFuture(new SendOutcome.NotSent(reason));
    }
    Posted message = new Posted(bytes);
    return verdicts
        .beforeSending(message)
        .map(CompletableFuture::completedFuture)
        .orElseGet(() -> post(message));
  }

  @Override
  public void negotiated(String revision) {
    headers = Map.of(StreamableHttpTransport.VERSION, revision);
  }

  /** Ends the stream, and leaves the connection's other requests alone. */
  @Override
  public void close() {
    ended.compareAndSet(null, Exchanges.CLOSED);
    offer.complete(new Offer.None());
    stream.cancel();
  }

  private CompletableFuture<SendOutcome> post(Posted message) {
    Answer receipt = new Answer(message, listener, fields -> {});
    // The stream owes the answer, so nothing is waited for on the POST.
    receipt.arrivedElsewhere();
    return receipt.hangingUpOn(
        Futures.map(
            exchanges.post(postUrl, headers, message, receipt),
            exchange -> {
              if (exchange instanceof Exchange.Completed response && response.isSuccess()) {
                message.answerIn(response).ifPresent(listener::onMessage);
                return SendOutcome.SENT;
              }
              return verdicts.ofFailed(message, exchange, Verdicts.Phase.SESSION);
            }),
        scheduler);
  }

  private void event(String name, byte[] data) {
    if (name.equals("message")) {
      listener.onMessage(data);
    } else if (name.equals("endpoint")) {
      String named = new String(data, UTF_8).strip();
      Urls.withinOrigin(url, named)
          .ifPresentOrElse(
              target -> {
                postUrl = target;
                offer.complete(new Offer.Made());
              },
              () -> end(CloseReason.of(foreign(named))));
    }
  }

  private String foreign(String endpoint) {
    return Urls.resolve(url, endpoint)
        .map(
            target ->
                "the server's event stream names an endpoint at another origin; if you trust %s, use it in the entry's \"url\""
                    .formatted(Urls.origin(target)))
        .orElse("the server's event stream names an endpoint that is no URL");
  }

  private void streamEnded(Exchange exchange) {
    if (exchange instanceof Exchange.Denied) {
      end(CloseReason.unauthorized(exchange.reason()));
    } else if (exchange instanceof Exchange.Completed response && response.isBusy()) {
      end(CloseReason.busy(response.reason(), response.retryAfter()));
    } else if (!offer.complete(new Offer.None())) {
      end(CloseReason.of("the server's event stream ended"));
    }
  }

  private void end(CloseReason reason) {
    if (ended.compareAndSet(null, reason.message()) && !offer.complete(new Offer.Barred(reason))) {
      listener.onClosed(reason);
    }
  }
}
