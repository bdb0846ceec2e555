package dev.pluginhost.base.concurrent;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.inject.AbstractModule;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.random.RandomGenerator;

/** Binds the clock, randomness, and the one {@link Executor} for work that blocks. */
public final class ConcurrentModule extends AbstractModule {
  private final Lifecycle lifecycle;

  public ConcurrentModule(Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
  }

  @Override
  protected void configure() {
    SystemScheduler scheduler = new SystemScheduler(threads("timer"));
    // Work that arrives after shutdown is a late event, which changes nothing.
    ExecutorService workers =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            30,
            SECONDS,
            new SynchronousQueue<>(),
            threads("worker-%d"),
            new ThreadPoolExecutor.DiscardPolicy());
    lifecycle.onClose(scheduler);
    lifecycle.onClose(() -> stop(workers));

    bind(Lifecycle.class).toInstance(lifecycle);
    bind(Scheduler.class).toInstance(scheduler);
    bind(Executor.class).toInstance(workers);
    bind(RandomGenerator.class).toInstance(new Random());
  }

  /** Gives writes and goodbyes that are under way a moment to finish. */
  private static void stop(ExecutorService workers) {
    MoreExecutors.shutdownAndAwaitTermination(workers, Duration.ofSeconds(2));
  }

  private static ThreadFactory threads(String name) {
    return new ThreadFactoryBuilder().setNameFormat("plugin-host-" + name).setDaemon(true).build();
  }
}
