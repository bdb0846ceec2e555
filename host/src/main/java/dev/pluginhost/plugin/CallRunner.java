package dev.pluginhost.plugin;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.TrackedCaller;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Runs plugin code for calls: each on a worker of its own, under the call's deadline, and
 * cancellable.
 */
public final class CallRunner {
  /** Plugin code that may block. */
  @FunctionalInterface
  public interface Work<T> {
    T run(RunningCall call) throws Exception;
  }

  private final PluginServices services;
  private final Supplier<Settings> settings;
  private final Set<RunningCall> underWay = ConcurrentHashMap.newKeySet();

  CallRunner(PluginServices services, Supplier<Settings> settings) {
    this.services = services;
    this.settings = settings;
  }

  /**
   * Does not block. The future fails with what {@code work} threw, or with a {@link
   * TimeoutException} at the deadline. That, and cancelling it, interrupts the work.
   */
  public <T> CompletableFuture<T> run(Invocation invocation, Work<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    TrackedCaller caller = track(invocation.caller());
    RunningCall call = new RunningCall(invocation, caller, services.executor(), result);
    underWay.add(call);
    Deadline deadline = caller.deadline().orElseThrow();
    deadline.watch(result, () -> result.completeExceptionally(timeout(deadline)));
    CompletableFuture<T> task =
        services.run(
            () -> {
              try {
                return work.run(call);
              } finally {
                call.returned();
              }
            });
    Futures.whenDone(task, result::complete, result::completeExceptionally);
    Futures.whenDone(
        result,
        () -> {
          underWay.remove(call);
          call.end();
          task.cancel(true);
        });
    return result;
  }

  /** Gives a call that has no deadline yet the project's, from now. */
  public TrackedCaller track(Caller caller) {
    return TrackedCaller.of(caller, () -> settings.get().deadlineFromNow(services.scheduler()));
  }

  private static TimeoutException timeout(Deadline deadline) {
    return new TimeoutException(
        "it did not finish within " + deadline.describe() + ", and may have done part of its work");
  }

  void abortAll(String reason) {
    underWay.forEach(call -> call.abort(reason));
  }
}
