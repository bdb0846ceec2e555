package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import java.time.Duration;

/** A place for one timer of a state machine. Setting it again replaces what was set. */
final class Timer {
  private final SerialQueue queue;
  private final Scheduler scheduler;
  private Cancellable pending = Cancellable.NONE;

  Timer(SerialQueue queue, Scheduler scheduler) {
    this.queue = queue;
    this.scheduler = scheduler;
  }

  void set(Duration delay, Runnable task) {
    cancel();
    pending = queue.schedule(scheduler, delay, task);
  }

  void cancel() {
    queue.assertInside();
    pending.cancel();
  }
}
