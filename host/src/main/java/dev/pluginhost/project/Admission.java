package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Counts the calls in flight, so that a host that stops can take no more and let these finish. */
final class Admission {
  private final AtomicInteger inFlight = new AtomicInteger();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private volatile boolean closed;

  CompletableFuture<Reply> admit(Supplier<CompletableFuture<Reply>> call) {
    inFlight.incrementAndGet();
    CompletableFuture<Reply> reply =
        closed
            ? completedFuture(
                Undelivered.NOT_RUN.reply(true, "The host is stopping. The call did not run."))
            : Futures.then(completedFuture(call), Supplier::get);
    Futures.whenDone(reply, this::leave);
    return reply;
  }

  boolean isClosed() {
    return closed;
  }

  /** Returns when no call is left, or after {@code patience}. */
  void drain(Duration patience) {
    inFlight.incrementAndGet();
    closed = true;
    leave();
    drained.completeOnTimeout(null, patience.toMillis(), MILLISECONDS).join();
  }

  private void leave() {
    if (inFlight.decrementAndGet() == 0 && closed) {
      drained.complete(null);
    }
  }
}
