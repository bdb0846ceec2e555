package dev.pluginhost.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/** A realm's queue of tasks and timers, and the one thread that runs them. */
final class EventLoop {
  /** GraalJS recurses about 550 calls deep on a default stack, and 13,000 on this one. */
  private static final long STACK_BYTES = 16L << 20;

  private static final long NOT_BUSY = Long.MIN_VALUE;

  private record Timer(long id, long due, Runnable action) {}

  private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
  private final TreeSet<Timer> timers =
      new TreeSet<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::id));
  private final Map<Long, Timer> timersById = new HashMap<>();
  private final List<Runnable> idleActions = new ArrayList<>();
  private final long origin = System.nanoTime();
  private final Consumer<Runnable> runner;
  private final Thread thread;
  private boolean held;
  private volatile long busySince = NOT_BUSY;
  private volatile boolean stopped;

  /** The runner wraps every task, and must not throw. */
  EventLoop(String name, Consumer<Runnable> runner) {
    this.runner = runner;
    thread = new Thread(null, this::run, "js-" + name, STACK_BYTES);
    thread.setDaemon(true);
  }

  Thread thread() {
    return thread;
  }

  void post(Runnable task) {
    if (!stopped) {
      tasks.add(task);
    }
  }

  void stop() {
    stopped = true;
    tasks.clear();
    tasks.add(() -> {});
  }

  Duration busyFor() {
    long since = busySince;
    return since == NOT_BUSY ? Duration.ZERO : Duration.ofNanos(now() - since);
  }

  /** Nanoseconds since the loop was made. */
  long now() {
    return System.nanoTime() - origin;
  }

  // The methods below are for the loop's own thread.

  /** Runs a wait that does not count as the current task being busy. */
  <T> T waitFor(Callable<T> wait) throws Exception {
    long spent = busyFor().toNanos();
    busySince = NOT_BUSY;
    try {
      return wait.call();
    } finally {
      busySince = now() - spent;
    }
  }

  /** Whether something that the script waits for, such as a timer or a socket, is outstanding. */
  void setHeld(boolean held) {
    this.held = held;
  }

  void whenIdle(Runnable action) {
    idleActions.add(action);
  }

  void startTimer(long id, long delayMillis, Runnable action) {
    stopTimer(id);
    Timer timer = new Timer(id, now() + MILLISECONDS.toNanos(delayMillis), action);
    timers.add(timer);
    timersById.put(id, timer);
  }

  void stopTimer(long id) {
    Timer timer = timersById.remove(id);
    if (timer != null) {
      timers.remove(timer);
    }
  }

  private void run() {
    while (!stopped) {
      try {
        runQueuedTasks();
        runDueTimers();
      } catch (InterruptedException ignored) {
        // Only closing interrupts this thread, and the loop's condition sees to that.
      }
    }
    tasks.clear();
    timers.clear();
    timersById.clear();
  }

  /** Tasks that these tasks post wait for the next turn, so that timers are not starved. */
  private void runQueuedTasks() throws InterruptedException {
    if (!held && tasks.isEmpty()) {
      idleActions.forEach(Runnable::run);
      idleActions.clear();
    }
    Runnable first =
        timers.isEmpty() ? tasks.take() : tasks.poll(timers.first().due() - now(), NANOSECONDS);
    int waiting = tasks.size();
    for (Runnable task = first; task != null; task = waiting-- > 0 ? tasks.poll() : null) {
      runTask(task);
    }
  }

  private void runDueTimers() {
    long now = now();
    while (!timers.isEmpty() && timers.first().due() <= now) {
      Timer timer = timers.first();
      stopTimer(timer.id());
      runTask(timer.action());
    }
  }

  private void runTask(Runnable task) {
    if (!stopped) {
      busySince = now();
      runner.accept(task);
      busySince = NOT_BUSY;
    }
  }
}
