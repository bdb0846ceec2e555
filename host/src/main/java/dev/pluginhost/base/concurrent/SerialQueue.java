package dev.pluginhost.base.concurrent;

import dev.pluginhost.base.masking.MaskedLogger;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Runs tasks one at a time and in order, on whichever thread brings one while none is running. A
 * task that adds a task is never re-entered, so state that only tasks touch needs no lock.
 */
public final class SerialQueue implements Executor {
  private static final Logger log = MaskedLogger.of(SerialQueue.class);

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Thread> runner = new AtomicReference<>();

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    while (!tasks.isEmpty() && runner.compareAndSet(null, Thread.currentThread())) {
      try {
        for (Runnable next = tasks.poll(); next != null; next = tasks.poll()) {
          run(next);
        }
      } finally {
        runner.set(null);
      }
    }
  }

  /**
   * For state that only this queue's tasks may touch. It checks with assertions on, as in tests.
   */
  public void assertInside() {
    assert Thread.currentThread().equals(runner.get()) : "confined state was touched from outside";
  }

  /**
   * A timer whose task runs in this queue, and never once a task of this queue has cancelled it.
   */
  public Cancellable schedule(Scheduler scheduler, Duration delay, Runnable task) {
    AtomicBoolean cancelled = new AtomicBoolean();
    Runnable unlessCancelled =
        () -> {
          if (!cancelled.get()) {
            task.run();
          }
        };
    Cancellable timer = scheduler.schedule(delay, () -> execute(unlessCancelled));
    return () -> {
      cancelled.set(true);
      timer.cancel();
    };
  }

  private static void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      // The thread only happened to bring a task, and must go on to those that wait behind this
      // one.
      log.error("An internal task failed", e);
    }
  }
}
