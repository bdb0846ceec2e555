package dev.pluginhost.upstream.transport.http;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The wire of a session: Streamable HTTP, or legacy SSE if the handshake fails there in any way and
 * the server offers that. Only the handshake is ever sent on both.
 */
final class SessionWire implements Transport {
  /** How long one wire may keep silent before the other has its turn. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final String NO_SSE = ", and it offers no legacy SSE stream either";

  private final TransportListener listener;
  private final Scheduler scheduler;
  private final StreamableHttpTransport streamable;
  private final SseTransport sse;
  private final AtomicBoolean sseAsked = new AtomicBoolean();
  private final AtomicReference<@Nullable Transport> chosen = new AtomicReference<>();

  /** The latest handshake, until a wire is chosen. */
  private volatile @Nullable Trial trial;

  SessionWire(
      Exchanges exchanges,
      URI url,
      TransportListener listener,
      Scheduler scheduler,
      Consumer<CompletableFuture<?>> goodbyes) {
    this.listener = listener;
    this.scheduler = scheduler;
    streamable = new StreamableHttpTransport(exchanges, url, new Gate(), scheduler, goodbyes);
    sse = new SseTransport(exchanges, url, listener, scheduler);
  }

  @Override
  public CompletableFuture<SendOutcome> send(byte[] bytes) {
    Transport wire = chosen.get();
    if (wire != null) {
      return wire.send(bytes);
    }
    Posted message = new Posted(bytes);
    if (!message.method().equals(Posted.HANDSHAKE)) {
      return streamable.send(bytes);
    }
    Trial next = new Trial(message);
    trial = next;
    return next.run();
  }

  @Override
  public void negotiated(String revision) {
    chooseStreamable();
    requireNonNull(chosen.get()).negotiated(revision);
  }

  @Override
  public void close() {
    sse.close();
    streamable.close();
  }

  /** Returns false if it is too late for that. */
  private boolean chooseStreamable() {
    if (chosen.compareAndSet(null, streamable)) {
      sse.close();
    }
    return streamable.equals(chosen.get());
  }

  private CompletableFuture<SseTransport.Offer> askForSse() {
    if (sseAsked.compareAndSet(false, true)) {
      sse.open();
    }
    return sse.offer.copy();
  }

  /** One handshake. */
  private final class Trial {
    final Posted handshake;
    final CompletableFuture<SendOutcome> verdict = new CompletableFuture<>();

    /** An error in answer. The host hears of it only if SSE is no way out. */
    volatile Optional<byte[]> rejection = Optional.empty();

    Trial(Posted handshake) {
      this.handshake = handshake;
    }

    CompletableFuture<SendOutcome> run() {
      CompletableFuture<SendOutcome> posted = streamable.send(handshake.bytes);
      // Some SSE servers never answer a POST, and others open their stream for it.
      Cancellable silence =
          scheduler.schedule(
              PATIENCE,
              () ->
                  Futures.whenDone(
                      askForSse(),
                      offer -> {
                        if (tookSse(offer)) {
                          posted.cancel(true);
                        }
                      },
                      cancelled -> {}));
      Futures.whenDone(
          posted,
          outcome -> {
            silence.cancel();
            posted(outcome);
          },
          cancelled -> silence.cancel());
      Futures.whenCancelled(verdict, () -> posted.cancel(true));
      return verdict;
    }

    private void posted(SendOutcome outcome) {
      if (sse.equals(chosen.get())) {
        return;
      }
      if (chosen.get() != null || outcome instanceof SendOutcome.NotSent) {
        verdict.complete(outcome);
        return;
      }
      CompletableFuture<SseTransport.Offer> asked = askForSse();
      if (!(outcome instanceof SendOutcome.MaybeSent)) {
        // The server may be one of Streamable HTTP after all, whose stream names no endpoint.
        Futures.whenDone(
            asked,
            scheduler.schedule(PATIENCE, () -> asked.complete(new SseTransport.Offer.None()))
                ::cancel);
      }
      Futures.whenDone(
          asked,
          offer -> {
            if (!tookSse(offer) && !sse.equals(chosen.get())) {
              verdict.complete(withoutSse(outcome, offer));
            }
          },
          verdict::completeExceptionally);
    }

    private boolean tookSse(SseTransport.Offer offer) {
      boolean took =
          offer instanceof SseTransport.Offer.Made
              && !verdict.isDone()
              && chosen.compareAndSet(null, sse);
      if (took) {
        Futures.forward(sse.send(handshake.bytes), verdict);
      }
      return took;
    }

    private SendOutcome withoutSse(SendOutcome outcome, SseTransport.Offer offer) {
      if (rejection.isPresent()) {
        listener.onMessage(rejection.get());
        return SendOutcome.SENT;
      }
      if (offer instanceof SseTransport.Offer.Barred barred) {
        listener.onClosed(barred.reason());
        return new SendOutcome.NotSent(barred.reason().message());
      }
      if (outcome instanceof SendOutcome.Refused refused) {
        return new SendOutcome.Refused(refused.reason() + NO_SSE);
      }
      return outcome instanceof SendOutcome.MaybeSent failed
          ? new SendOutcome.MaybeSent(failed.reason() + NO_SSE)
          : outcome;
    }
  }

  /** Hears Streamable HTTP, and chooses it as soon as a handshake succeeds there. */
  private final class Gate implements TransportListener {
    @Override
    public void onMessage(byte[] message) {
      if (admits(message)) {
        listener.onMessage(message);
      }
    }

    @Override
    public void onMessageDuring(byte[] request, byte[] message) {
      if (admits(message)) {
        listener.onMessageDuring(request, message);
      }
    }

    @Override
    public void onDiagnostic(String line) {
      listener.onDiagnostic(line);
    }

    @Override
    public void onClosed(CloseReason reason) {
      if (chooseStreamable()) {
        listener.onClosed(reason);
      }
    }

    private boolean admits(byte[] message) {
      Transport wire = chosen.get();
      if (wire != null) {
        return wire.equals(streamable);
      }
      Trial current = trial;
      if (current == null || !current.handshake.isAnsweredBy(message)) {
        return true;
      }
      if (Posted.errorIn(message).isPresent()) {
        current.rejection = Optional.of(message);
        return false;
      }
      return chooseStreamable();
    }
  }
}
