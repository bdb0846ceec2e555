package dev.pluginhost.base.concurrent;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * The time for which this process has been running. The system's monotonic clock goes on while a
 * process is stopped, and on some systems while the machine sleeps. This one takes a long gap
 * between two ticks for such a pause, and counts only the start of it.
 */
public final class AwakeClock {
  private record Tick(long at, long awake) {}

  private final LongSupplier nanoTime;
  private final long longestGap;
  private volatile Tick last;

  /**
   * @param longestGap well above the interval at which its owner calls {@link #tick}
   */
  public AwakeClock(LongSupplier nanoTime, Duration longestGap) {
    this.nanoTime = nanoTime;
    this.longestGap = longestGap.toNanos();
    last = new Tick(nanoTime.getAsLong(), 0);
  }

  /** Nanoseconds since the clock was made. Any thread may ask. */
  public long nanos() {
    return awakeAt(last, nanoTime.getAsLong());
  }

  /**
   * For one thread only.
   *
   * @return how much has been counted since the tick before
   */
  public Duration tick() {
    Tick before = last;
    long now = nanoTime.getAsLong();
    last = new Tick(now, awakeAt(before, now));
    return Duration.ofNanos(last.awake() - before.awake());
  }

  private long awakeAt(Tick since, long now) {
    return since.awake() + Math.min(now - since.at(), longestGap);
  }
}
