package dev.pluginhost.upstream.transport.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.config.Protocol;
import dev.pluginhost.protocol.message.Envelope;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Sends each message in the way of its era. */
final class RemoteTransport implements Transport {
  private final Exchanges exchanges;
  private final StatelessHttp stateless;
  private final SessionWire session;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile Verdicts.Phase phase = Verdicts.Phase.OPENING;
  private volatile boolean sessionBegun;

  RemoteTransport(
      Exchanges exchanges,
      URI url,
      TransportListener listener,
      Scheduler scheduler,
      Consumer<CompletableFuture<?>> goodbyes) {
    this.exchanges = exchanges;
    stateless = new StatelessHttp(exchanges, url, listener, scheduler);
    session = new SessionWire(exchanges, url, listener, scheduler, goodbyes);
  }

  @Override
  public CompletableFuture<SendOutcome> send(byte[] message) {
    if (closed.get()) {
      return completedFuture(new SendOutcome.NotSent(Exchanges.CLOSED));
    }
    if (phase == Verdicts.Phase.SESSION) {
      return session.send(message);
    }
    Optional<ModernRequest> modern = ModernRequest.of(message);
    if (modern.isPresent()) {
      return stateless.send(message, modern.get(), phase);
    }
    if (Envelope.requestId(message).isEmpty()
        && (phase == Verdicts.Phase.STATELESS || !sessionBegun)) {
      // A cancellation, which the closing of the request's stream has told already.
      return completedFuture(SendOutcome.SENT);
    }
    sessionBegun = true;
    return session.send(message);
  }

  @Override
  public void negotiated(String revision) {
    exchanges.cookies.onHandshake();
    if (revision.equals(Protocol.MODERN.label())) {
      phase = Verdicts.Phase.STATELESS;
    } else {
      session.negotiated(revision);
      phase = Verdicts.Phase.SESSION;
    }
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      session.close();
    }
  }
}
