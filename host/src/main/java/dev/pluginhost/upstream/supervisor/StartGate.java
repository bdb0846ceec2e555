package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Staggers background attempts, so that many servers do not starve each other into the same
 * timeout.
 */
final class StartGate {
  private final SerialQueue queue = new SerialQueue();
  private final Set<Ticket> waiting = new LinkedHashSet<>();
  private final Set<Ticket> admitted = new HashSet<>();
  private final int places;
  private final Scheduler scheduler;

  StartGate(int places, Scheduler scheduler) {
    this.places = places;
    this.scheduler = scheduler;
  }

  /**
   * Runs {@code start} when a place is free. Cancelling leaves the line or frees the place; after
   * {@code patience} the place is freed anyway.
   */
  Cancellable enter(Duration patience, Runnable start) {
    Ticket ticket = new Ticket(patience, start);
    queue.execute(
        () -> {
          waiting.add(ticket);
          admit();
        });
    return () -> queue.execute(() -> leave(ticket));
  }

  private void leave(Ticket ticket) {
    ticket.timer.cancel();
    waiting.remove(ticket);
    admitted.remove(ticket);
    admit();
  }

  private void admit() {
    queue.assertInside();
    while (admitted.size() < places && !waiting.isEmpty()) {
      Ticket next = waiting.iterator().next();
      waiting.remove(next);
      admitted.add(next);
      next.timer = queue.schedule(scheduler, next.patience, () -> leave(next));
      next.start.run();
    }
  }

  private static final class Ticket {
    final Duration patience;
    final Runnable start;
    Cancellable timer = Cancellable.NONE;

    Ticket(Duration patience, Runnable start) {
      this.patience = patience;
      this.start = start;
    }
  }
}
