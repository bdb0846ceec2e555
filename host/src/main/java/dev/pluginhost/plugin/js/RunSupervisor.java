package dev.pluginhost.plugin.js;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.plugin.Failures;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one run of a script in service, and starts another for the first call after it has ended.
 * Calls that wait share one load, and are failed only by a load that began after they came. It does
 * no I/O, and no method blocks.
 */
@SuppressWarnings("CollectionUndefinedEquality") // A future is equal to itself alone.
final class RunSupervisor<R extends RunSupervisor.Run> {
  static final Duration REST = Duration.ofMillis(250);
  static final Duration DISPOSE_LIMIT = Duration.ofSeconds(2);

  /** Each death halves the plugins under suspicion, so this outlasts a culprit among 64. */
  static final int MAX_LOADS_IN_A_ROW = 8;

  private static final String UNLOADED = "it was unloaded";

  /** One life of a script. */
  interface Run {
    /** Completes with the reason. */
    CompletableFuture<String> ended();

    /** Whether an install has held the script up since this was last asked. */
    boolean wasInstalling();

    /** Asks the script to clean up. */
    CompletableFuture<?> dispose();

    void close(String reason);
  }

  /** What makes the runs, and hears of them. No method may block. */
  interface Owner<R> {
    R newRun();

    CompletableFuture<?> load(R run);

    /** A run is in service, and is about to get the calls that waited. */
    void onLoaded(boolean restarted);

    /** The run in service has ended by itself. */
    void onEnded(String reason);

    void onRestartFailed();
  }

  private record Attempt<R>(R run, int inARow) {}

  private final Owner<R> owner;
  private final Scheduler scheduler;
  private final Duration loadLimit;
  private final SerialQueue queue = new SerialQueue();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  /** The latest run that finished loading. */
  private volatile @Nullable R loaded;

  /** The latest run that was taken out of service on purpose. */
  private volatile @Nullable R stopped;

  private volatile @Nullable String degradation;

  // Only tasks of the queue touch these.
  private final Set<CompletableFuture<R>> waiters = new LinkedHashSet<>();
  private final Set<CompletableFuture<R>> latecomers = new LinkedHashSet<>();
  private @Nullable Attempt<R> attempt;
  private Cancellable timer = Cancellable.NONE;
  private CompletableFuture<Void> disposals = completedFuture(null);
  private boolean resting;
  private boolean closing;

  RunSupervisor(Owner<R> owner, Scheduler scheduler, Duration loadLimit) {
    this.owner = owner;
    this.scheduler = scheduler;
    this.loadLimit = loadLimit;
  }

  /** The run in service, if there is one now. */
  Optional<R> current() {
    return Optional.ofNullable(loaded).filter(run -> !run.ended().isDone() && !run.equals(stopped));
  }

  boolean hasLoaded() {
    return loaded != null;
  }

  Optional<String> degradation() {
    return Optional.ofNullable(degradation);
  }

  /** The run in service, which is started if need be. Fails with a {@link ScriptException}. */
  CompletableFuture<R> running() {
    Optional<R> run = current();
    if (run.isPresent()) {
      return completedFuture(run.get());
    }
    CompletableFuture<R> call = new CompletableFuture<>();
    queue.execute(() -> admit(call));
    return call;
  }

  /** Ends the run in service though nothing is wrong with it. The next call starts another. */
  void stop(R run) {
    queue.execute(
        () -> {
          if (current().filter(run::equals).isPresent()) {
            dispose(run);
          }
        });
  }

  /** Completes once the script has cleaned up, or has had its moment to. */
  CompletableFuture<Void> close() {
    queue.execute(this::shutDown);
    return closed.copy();
  }

  private void admit(CompletableFuture<R> call) {
    queue.assertInside();
    Optional<R> run = current();
    if (closing) {
      call.completeExceptionally(ScriptException.notRun(UNLOADED));
    } else if (run.isPresent()) {
      call.complete(run.get());
    } else {
      latecomers.add(call);
      Futures.whenCancelled(call, () -> queue.execute(() -> forget(call)));
      loadIfWanted();
    }
  }

  private void forget(CompletableFuture<R> call) {
    waiters.remove(call);
    latecomers.remove(call);
  }

  private void loadIfWanted() {
    if (attempt == null && !resting && !latecomers.isEmpty()) {
      load(1);
    }
  }

  private void load(int inARow) {
    queue.assertInside();
    waiters.addAll(latecomers);
    latecomers.clear();
    Attempt<R> begun = new Attempt<>(owner.newRun(), inARow);
    attempt = begun;
    limitLoading(begun);
    Futures.whenDone(
        owner.load(begun.run()),
        done -> queue.execute(() -> succeeded(begun)),
        failure -> queue.execute(() -> failed(begun, failure)));
  }

  /** An install has a deadline of its own, so after one the time for loading starts again. */
  private void limitLoading(Attempt<R> begun) {
    setTimer(
        loadLimit,
        () -> {
          if (begun.run().wasInstalling()) {
            limitLoading(begun);
          } else {
            failed(
                begun,
                ScriptException.notRun(
                    "it did not finish loading within %d ms (pluginHost.pluginLoadTimeout)"
                        .formatted(loadLimit.toMillis())));
          }
        });
  }

  private void succeeded(Attempt<R> ended) {
    queue.assertInside();
    if (!ended.equals(attempt)) {
      return;
    }
    attempt = null;
    timer.cancel();
    R run = ended.run();
    boolean restarted = hasLoaded();
    degradation = null;
    loaded = run;
    owner.onLoaded(restarted);
    Futures.whenDone(run.ended(), reason -> queue.execute(() -> lost(run, reason)), never -> {});
    take(waiters).forEach(call -> call.complete(run));
    take(latecomers).forEach(call -> call.complete(run));
  }

  private void failed(Attempt<R> ended, Throwable failure) {
    queue.assertInside();
    if (!ended.equals(attempt)) {
      return;
    }
    attempt = null;
    ended.run().close("it did not load");
    if (failure instanceof ScriptException cause
        && cause.blameless()
        && ended.inARow() < MAX_LOADS_IN_A_ROW) {
      load(ended.inARow() + 1);
      return;
    }
    String reason = Failures.describe(failure);
    if (hasLoaded()) {
      reason = "it could not restart: " + reason;
      degradation = reason;
      owner.onRestartFailed();
    }
    fail(waiters, reason);
    rest();
  }

  /** A script that fails at once must not be loaded as fast as calls come. */
  private void rest() {
    resting = true;
    setTimer(
        REST,
        () -> {
          resting = false;
          loadIfWanted();
        });
  }

  private void lost(R run, String reason) {
    queue.assertInside();
    if (run.equals(loaded) && !run.equals(stopped) && !closing) {
      degradation = reason;
      owner.onEnded(reason);
    }
  }

  private void shutDown() {
    if (closing) {
      return;
    }
    closing = true;
    timer.cancel();
    if (attempt != null) {
      attempt.run().close(UNLOADED);
      attempt = null;
    }
    fail(waiters, UNLOADED);
    fail(latecomers, UNLOADED);
    current().ifPresent(this::dispose);
    Futures.forward(disposals, closed);
  }

  private void dispose(R run) {
    stopped = run;
    CompletableFuture<Void> done = new CompletableFuture<>();
    disposals = CompletableFuture.allOf(disposals, done);
    Runnable finish =
        () -> {
          if (!done.isDone()) {
            run.close(UNLOADED);
            done.complete(null);
          }
        };
    Cancellable limit = queue.schedule(scheduler, DISPOSE_LIMIT, finish);
    Futures.whenDone(done, limit::cancel);
    Futures.whenDone(run.dispose(), () -> queue.execute(finish));
  }

  private void setTimer(Duration delay, Runnable task) {
    timer.cancel();
    timer = queue.schedule(scheduler, delay, task);
  }

  private void fail(Set<CompletableFuture<R>> calls, String reason) {
    take(calls).forEach(call -> call.completeExceptionally(ScriptException.notRun(reason)));
  }

  private List<CompletableFuture<R>> take(Set<CompletableFuture<R>> calls) {
    List<CompletableFuture<R>> taken = List.copyOf(calls);
    calls.clear();
    return taken;
  }
}
