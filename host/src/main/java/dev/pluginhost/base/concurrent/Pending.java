package dev.pluginhost.base.concurrent;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Work that is under way. Each piece leaves the set when it is done. */
@SuppressWarnings("CollectionUndefinedEquality") // A future is equal to itself alone.
public final class Pending {
  private final Set<CompletableFuture<?>> open = ConcurrentHashMap.newKeySet();

  public void add(CompletableFuture<?> work) {
    open.add(work);
    Futures.whenDone(work, () -> open.remove(work));
  }

  /** Completes when all that is under way now is done, however it ended. */
  public CompletableFuture<Void> allDone() {
    return CompletableFuture.allOf(open.toArray(CompletableFuture<?>[]::new))
        .exceptionally(failure -> null);
  }

  public void cancelAll() {
    open.forEach(work -> work.cancel(true));
  }
}
