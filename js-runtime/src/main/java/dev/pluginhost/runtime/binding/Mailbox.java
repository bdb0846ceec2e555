package dev.pluginhost.runtime.binding;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A queue with one reader, who waits on a future instead of a thread. */
final class Mailbox<T> {
  private final Queue<T> items = new ArrayDeque<>();
  private final CompletableFuture<@Nullable T> ending = new CompletableFuture<>();
  private @Nullable CompletableFuture<@Nullable T> waiting;

  synchronized void put(T item) {
    if (waiting == null) {
      items.add(item);
    } else {
      waiting.complete(item);
      waiting = null;
    }
  }

  /** After the items that were put before, the reader gets null or the failure. */
  synchronized void end(@Nullable Throwable failure) {
    for (var future : waiting == null ? List.of(ending) : List.of(ending, waiting)) {
      if (failure == null) {
        future.complete(null);
      } else {
        future.completeExceptionally(failure);
      }
    }
  }

  synchronized CompletableFuture<@Nullable T> take() {
    if (!items.isEmpty()) {
      return completedFuture(items.remove());
    }
    waiting = ending.isDone() ? ending : new CompletableFuture<>();
    return waiting;
  }
}
