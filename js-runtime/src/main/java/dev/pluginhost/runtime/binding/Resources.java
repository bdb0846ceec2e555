package dev.pluginhost.runtime.binding;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The files, sockets, processes and threads that a realm has open, which end with it. */
public final class Resources implements AutoCloseable {
  private final Set<AutoCloseable> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService executor;
  private volatile boolean closed;

  public Resources(String realm) {
    executor =
        Executors.newCachedThreadPool(
            task -> {
              Thread thread = new Thread(task, "js-" + realm + "-io");
              thread.setDaemon(true);
              return thread;
            });
  }

  /** For work that blocks. */
  public Executor executor() {
    return executor;
  }

  <T extends AutoCloseable> T add(T resource) {
    open.add(resource);
    if (closed) {
      release(resource);
    }
    return resource;
  }

  /** Stops tracking a resource that has ended by itself. */
  void forget(AutoCloseable resource) {
    open.remove(resource);
  }

  void release(AutoCloseable resource) {
    try {
      if (open.remove(resource)) {
        resource.close();
      }
    } catch (Exception ignored) {
      // Nobody is left to tell, and the other resources must still be closed.
    }
  }

  @Override
  public void close() {
    closed = true;
    // Side by side, since a child process may take a moment to end.
    List.copyOf(open).stream()
        .map(resource -> CompletableFuture.runAsync(() -> release(resource), executor))
        .toList()
        .forEach(CompletableFuture::join);
    executor.shutdownNow();
  }
}
