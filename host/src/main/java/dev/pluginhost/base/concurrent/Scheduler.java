package dev.pluginhost.base.concurrent;

import java.time.Duration;
import java.time.Instant;

/** The clock and its timers. Tasks share one thread, so they must not block. */
public interface Scheduler {
  /**
   * Time since an arbitrary moment, by which timers run too. It never goes back, and it stands
   * still while the process is stopped or the machine sleeps.
   */
  Duration elapsed();

  /** The time of day, for showing to people. */
  Instant now();

  Cancellable schedule(Duration delay, Runnable task);
}
