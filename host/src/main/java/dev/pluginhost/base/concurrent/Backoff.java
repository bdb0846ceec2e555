package dev.pluginhost.base.concurrent;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** The delays between retries, of whatever is retried: each is twice the last, up to a cap. */
public final class Backoff {
  private static final double JITTER = 0.2;

  /** However it is set, retries never spin. */
  private static final Duration SHORTEST = Duration.ofMillis(10);

  private final Duration first;
  private final Supplier<Duration> cap;
  private final DoubleSupplier random;
  private Duration last = Duration.ZERO;

  public Backoff(Duration first, Duration cap) {
    this(first, () -> cap, () -> 0);
  }

  /**
   * @param cap asked at each retry
   * @param random from 0 to 1, for jitter, which keeps many that failed together from retrying so
   */
  public Backoff(Duration first, Supplier<Duration> cap, DoubleSupplier random) {
    this.first = first;
    this.cap = cap;
    this.random = random;
  }

  public synchronized Duration next() {
    Duration doubled = isReset() ? first : last.multipliedBy(2);
    last = Comparators.max(SHORTEST, Comparators.min(doubled, cap.get()));
    // Jitter only shortens, so the cap is a real bound.
    return Duration.ofMillis(Math.round(last.toMillis() * (1 - JITTER * random.getAsDouble())));
  }

  public synchronized void reset() {
    last = Duration.ZERO;
  }

  /** Whether the next delay is the first. */
  public synchronized boolean isReset() {
    return last.isZero();
  }
}
