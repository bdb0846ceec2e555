package dev.pluginhost.testing;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A clock that moves only when a test moves it, and runs due timers on the test's thread. */
public final class FakeScheduler implements Scheduler {
  private record Timer(Duration due, long order, Runnable task) {}

  private final PriorityQueue<Timer> timers =
      new PriorityQueue<>(Comparator.comparing(Timer::due).thenComparing(Timer::order));
  private Duration elapsed = Duration.ZERO;
  private Duration slept = Duration.ZERO;
  private long scheduled;

  @Override
  public synchronized Duration elapsed() {
    return elapsed;
  }

  @Override
  public synchronized Instant now() {
    return Instant.parse("2030-01-01T00:00:00Z").plus(elapsed).plus(slept);
  }

  @Override
  public synchronized Cancellable schedule(Duration delay, Runnable task) {
    Timer timer = new Timer(delay.isNegative() ? elapsed : elapsed.plus(delay), scheduled++, task);
    timers.add(timer);
    return () -> remove(timer);
  }

  public void advanceMillis(long millis) {
    advance(Duration.ofMillis(millis));
  }

  public void advance(Duration time) {
    Duration end = elapsed().plus(time);
    for (Timer timer = nextDue(end); timer != null; timer = nextDue(end)) {
      timer.task().run();
    }
  }

  /** Moves the time of day alone, as a machine's sleep does. */
  public synchronized void sleepMachine(Duration time) {
    slept = slept.plus(time);
  }

  public synchronized int pendingTimers() {
    return timers.size();
  }

  private synchronized void remove(Timer timer) {
    timers.remove(timer);
  }

  private synchronized Timer nextDue(Duration end) {
    boolean due = !timers.isEmpty() && timers.peek().due().compareTo(end) <= 0;
    elapsed = due ? timers.peek().due() : end;
    return due ? timers.poll() : null;
  }
}
