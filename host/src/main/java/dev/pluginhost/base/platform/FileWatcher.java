package dev.pluginhost.base.platform;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Reports files that have changed and then been still for a moment.
 *
 * <p>It polls. That sees a save by rename, a changed link target and a file in a folder that does
 * not exist yet, alike on every system and on network mounts; change notices miss each of these
 * somewhere.
 */
public final class FileWatcher {
  private static final Logger log = MaskedLogger.of(FileWatcher.class);

  /** Polling is most of what an idle host does, so it is quick only while a change settles. */
  private static final Duration POLL = Duration.ofMillis(600);

  private static final Duration POLL_WHILE_CHANGING = Duration.ofMillis(200);

  /** One set of watched files. */
  public interface Watch extends Cancellable {
    Watch NONE =
        new Watch() {
          @Override
          public CompletableFuture<Void> caughtUp() {
            return CompletableFuture.completedFuture(null);
          }

          @Override
          public void cancel() {}
        };

    /**
     * Looks now, and completes when every change so far has been reported or the watch has ended.
     */
    CompletableFuture<Void> caughtUp();
  }

  private final Scheduler scheduler;
  private final Executor executor;

  @Inject
  public FileWatcher(Scheduler scheduler, Executor executor) {
    this.scheduler = scheduler;
    this.executor = executor;
  }

  /**
   * Notes the files as they are now, and calls {@code onChange}, which may block, after each
   * change.
   *
   * @param files asked at every poll, so the set may change; a file that joins or leaves it counts
   *     as created or deleted
   * @param still how long files must be unchanged
   * @param stillIfEmpty the same for a file that is empty or gone, since editors truncate first
   */
  public Watch watch(
      Supplier<? extends Collection<Path>> files,
      Duration still,
      Duration stillIfEmpty,
      Runnable onChange) {
    Polling watch = new Polling(files, still, stillIfEmpty, onChange);
    watch.pollLater();
    return watch;
  }

  private record Stamp(FileTime modified, long size, @Nullable Object identity) {}

  private static Map<Path, Stamp> stamps(Collection<Path> files) {
    Map<Path, Stamp> stamps = new HashMap<>();
    for (Path file : files) {
      try {
        // Most candidates do not exist, and this asks without the cost of an exception.
        if (file.toFile().exists()) {
          BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
          stamps.put(file, new Stamp(found.lastModifiedTime(), found.size(), found.fileKey()));
        }
      } catch (IOException goneMeanwhile) {
        stamps.remove(file);
      }
    }
    return stamps;
  }

  private final class Polling implements Watch {
    private final Supplier<? extends Collection<Path>> files;
    private final Duration still;
    private final Duration stillIfEmpty;
    private final Runnable onChange;
    private final Queue<CompletableFuture<Void>> waiters = new ConcurrentLinkedQueue<>();

    private Map<Path, Stamp> reported;
    private Map<Path, Stamp> seen;
    private Duration seenSince = scheduler.elapsed();
    private volatile Cancellable timer = Cancellable.NONE;
    private volatile boolean cancelled;

    Polling(
        Supplier<? extends Collection<Path>> files,
        Duration still,
        Duration stillIfEmpty,
        Runnable onChange) {
      this.files = files;
      this.still = still;
      this.stillIfEmpty = stillIfEmpty;
      this.onChange = onChange;
      reported = stamps(files.get());
      seen = reported;
    }

    @Override
    public CompletableFuture<Void> caughtUp() {
      CompletableFuture<Void> waiter = new CompletableFuture<>();
      executor.execute(() -> pollFor(waiter));
      return waiter;
    }

    private synchronized void pollFor(CompletableFuture<Void> waiter) {
      waiters.removeIf(CompletableFuture::isDone);
      waiters.add(waiter);
      poll();
    }

    synchronized void pollLater() {
      timer.cancel();
      if (!cancelled) {
        timer =
            scheduler.schedule(
                seen.equals(reported) ? POLL : POLL_WHILE_CHANGING,
                () -> executor.execute(this::poll));
      }
    }

    private synchronized void poll() {
      try {
        if (!cancelled && hasSettledChange()) {
          reported = seen;
          onChange.run();
        }
      } catch (RuntimeException e) {
        log.error("A changed file could not be applied", e);
      } finally {
        pollLater();
      }
      if (cancelled || seen.equals(reported)) {
        wake();
      }
    }

    private void wake() {
      waiters.removeIf(waiter -> waiter.complete(null));
    }

    private boolean hasSettledChange() {
      Map<Path, Stamp> current = stamps(files.get());
      if (!current.equals(seen)) {
        seen = current;
        seenSince = scheduler.elapsed();
      }
      return !seen.equals(reported)
          && scheduler.elapsed().minus(seenSince).compareTo(anyEmptied() ? stillIfEmpty : still)
              >= 0;
    }

    private boolean anyEmptied() {
      return !seen.keySet().containsAll(reported.keySet())
          || seen.entrySet().stream()
              .anyMatch(
                  file ->
                      file.getValue().size() == 0
                          && !file.getValue().equals(reported.get(file.getKey())));
    }

    @Override
    public void cancel() {
      cancelled = true;
      timer.cancel();
      wake();
    }
  }
}
