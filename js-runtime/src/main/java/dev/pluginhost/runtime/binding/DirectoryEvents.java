package dev.pluginhost.runtime.binding;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The process's one watch service. Each costs an inotify instance, of which a user has 128. */
final class DirectoryEvents {
  private static @Nullable DirectoryEvents shared;

  private final WatchService service = FileSystems.getDefault().newWatchService();
  private final SetMultimap<WatchKey, Subscription> subscriptions = HashMultimap.create();

  private DirectoryEvents() throws IOException {}

  static synchronized DirectoryEvents shared() throws IOException {
    if (shared == null) {
      shared = new DirectoryEvents();
      Thread thread = new Thread(shared::dispatch, "js-file-watch");
      thread.setDaemon(true);
      thread.start();
    }
    return shared;
  }

  /** The listener runs on the thread that serves all watches. */
  synchronized Subscription subscribe(Path directory, Consumer<List<WatchEvent<?>>> listener)
      throws IOException {
    WatchKey key = directory.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
    Subscription subscription = new Subscription(key, listener);
    subscriptions.put(key, subscription);
    return subscription;
  }

  private void dispatch() {
    try {
      while (true) {
        WatchKey key = service.take();
        List<WatchEvent<?>> events = key.pollEvents();
        key.reset();
        subscribersOf(key).forEach(subscription -> subscription.listener.accept(events));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized List<Subscription> subscribersOf(WatchKey key) {
    return List.copyOf(subscriptions.get(key));
  }

  final class Subscription {
    private final WatchKey key;
    private final Consumer<List<WatchEvent<?>>> listener;

    private Subscription(WatchKey key, Consumer<List<WatchEvent<?>>> listener) {
      this.key = key;
      this.listener = listener;
    }

    void cancel() {
      synchronized (DirectoryEvents.this) {
        if (subscriptions.remove(key, this) && !subscriptions.containsKey(key)) {
          key.cancel();
        }
      }
    }
  }
}
