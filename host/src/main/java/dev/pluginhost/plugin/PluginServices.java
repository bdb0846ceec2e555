package dev.pluginhost.plugin;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/** The parts of the host that the plugins of every project share. */
record PluginServices(
    Set<PluginLoader> loaders,
    Scheduler scheduler,
    Executor executor,
    FileWatcher watcher,
    Environment environment) {

  /** Runs work that may block. Cancelling the future interrupts it. */
  <T> CompletableFuture<T> run(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Runnable settle =
        () -> {
          try {
            result.complete(work.call());
          } catch (Throwable failure) {
            result.completeExceptionally(failure);
          }
        };
    FutureTask<Boolean> task = new FutureTask<>(settle, true);
    Futures.whenCancelled(result, () -> task.cancel(true));
    executor.execute(task);
    return result;
  }
}
