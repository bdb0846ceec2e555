package dev.pluginhost.base.concurrent;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.math.LongMath;
import dev.pluginhost.base.masking.MaskedLogger;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Real time, less the pauses of this process. Nobody misses a deadline while nothing can run. */
final class SystemScheduler implements Scheduler, AutoCloseable {
  private static final Logger log = MaskedLogger.of(SystemScheduler.class);
  private static final Duration TICK = Duration.ofMillis(500);

  private final AwakeClock clock;
  private final ScheduledThreadPoolExecutor timers;

  SystemScheduler(ThreadFactory threads) {
    this(threads, new AwakeClock(System::nanoTime, TICK.multipliedBy(2)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The ticks end with the executor.
  SystemScheduler(ThreadFactory threads, AwakeClock clock) {
    this.clock = clock;
    timers = new ScheduledThreadPoolExecutor(1, threads);
    timers.setRemoveOnCancelPolicy(true);
    timers.scheduleWithFixedDelay(clock::tick, TICK.toNanos(), TICK.toNanos(), NANOSECONDS);
  }

  @Override
  public Duration elapsed() {
    return Duration.ofNanos(clock.nanos());
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public Cancellable schedule(Duration delay, Runnable task) {
    long nanos = NANOSECONDS.convert(delay);
    Timer timer = new Timer(LongMath.saturatedAdd(clock.nanos(), nanos), task);
    timer.wakeAfter(nanos);
    return timer;
  }

  @Override
  public void close() {
    timers.shutdownNow();
  }

  private final class Timer implements Runnable, Cancellable {
    private final long due;
    private final Runnable task;
    private @Nullable Future<?> wake;
    private boolean cancelled;

    Timer(long due, Runnable task) {
      this.due = due;
      this.task = task;
    }

    synchronized void wakeAfter(long nanos) {
      try {
        wake = cancelled ? null : timers.schedule(this, nanos, NANOSECONDS);
      } catch (RejectedExecutionException shutDown) {
        // A timer after shutdown is a late event, which changes nothing.
      }
    }

    @Override
    public void run() {
      try {
        clock.tick();
        long now = clock.nanos();
        if (now < due) {
          wakeAfter(due - now);
        } else {
          task.run();
        }
      } catch (RuntimeException | Error e) {
        log.error("A timer failed", e);
      }
    }

    @Override
    public synchronized void cancel() {
      cancelled = true;
      if (wake != null) {
        wake.cancel(false);
      }
    }
  }
}
