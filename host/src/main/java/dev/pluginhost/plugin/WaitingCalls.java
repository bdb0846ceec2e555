package dev.pluginhost.plugin;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The calls that wait for one plugin to load. Only tasks of the project's queue may use it. */
@SuppressWarnings("CollectionUndefinedEquality") // A future is equal to itself alone.
final class WaitingCalls {
  private final SerialQueue queue;

  /** Those that were here before the attempt under way began. */
  private final Set<CompletableFuture<Void>> early = new LinkedHashSet<>();

  /** Those that came later. They get another attempt if this one fails for a passing cause. */
  private final Set<CompletableFuture<Void>> late = new LinkedHashSet<>();

  WaitingCalls(SerialQueue queue) {
    this.queue = queue;
  }

  boolean isFull() {
    return early.size() + late.size() >= CallLimit.MAX_OPEN;
  }

  boolean hasLate() {
    return !late.isEmpty();
  }

  void add(CompletableFuture<Void> call, boolean isLate) {
    (isLate ? late : early).add(call);
    Futures.whenDone(call, woken -> {}, gaveUp -> queue.execute(() -> forget(call)));
  }

  /** No call is late for an attempt that begins now. */
  void attemptBegins() {
    early.addAll(late);
    late.clear();
  }

  void wakeEarly() {
    wake(early);
  }

  void wakeLate() {
    wake(late);
  }

  void wakeAll() {
    wake(early);
    wake(late);
  }

  private static void wake(Set<CompletableFuture<Void>> calls) {
    calls.forEach(call -> call.complete(null));
    calls.clear();
  }

  private void forget(CompletableFuture<Void> call) {
    early.remove(call);
    late.remove(call);
  }
}
