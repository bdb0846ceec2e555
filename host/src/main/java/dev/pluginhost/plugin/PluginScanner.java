package dev.pluginhost.plugin;

import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.Setting;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Looks for a project's plugins, and again whenever its config or their files change. */
final class PluginScanner {
  /**
   * A plugin as it is on disk now.
   *
   * @param asGuard the record of any project in which it had a before-hook
   */
  record Found(PluginSource source, String fingerprint, Optional<SavedPlugin> asGuard) {}

  /**
   * One look at the disk.
   *
   * @param imported the stamps of the files that loaded plugins depend on
   */
  record Scan(List<Found> plugins, Map<Path, String> imported) {}

  private final FileWatcher watcher;
  private final Discovery discovery;
  private final KnownGuards guards;
  private final Executor inOrder;
  private final Supplier<Collection<Path>> importedFiles;
  private final Consumer<Scan> onScan;

  private FileWatcher.Watch polling = FileWatcher.Watch.NONE;
  private Cancellable watch = Cancellable.NONE;
  private boolean stopped;

  PluginScanner(
      PluginServices services,
      Set<PluginKind> kinds,
      Supplier<Collection<Path>> importedFiles,
      Consumer<Scan> onScan) {
    this.watcher = services.watcher();
    this.discovery = new Discovery(services.loaders(), kinds);
    this.guards = new KnownGuards(services.environment());
    this.inOrder = MoreExecutors.newSequentialExecutor(services.executor());
    this.importedFiles = importedFiles;
    this.onScan = onScan;
  }

  /** Scans by this config from now on, starting at once. */
  void follow(PluginConfig config) {
    inOrder.execute(
        () -> {
          watch.cancel();
          if (!stopped) {
            watchAndScan(config);
          }
        });
  }

  /** Completes when all that has been saved so far has been scanned. */
  CompletableFuture<Void> caughtUp() {
    return Futures.then(
        CompletableFuture.supplyAsync(() -> polling, inOrder),
        current ->
            Futures.then(
                current.caughtUp(), reported -> CompletableFuture.runAsync(() -> {}, inOrder)));
  }

  void stop() {
    inOrder.execute(
        () -> {
          stopped = true;
          watch.cancel();
        });
  }

  /** The watch starts first, so that no change falls between the two. */
  private void watchAndScan(PluginConfig config) {
    AtomicBoolean superseded = new AtomicBoolean();
    Runnable scan =
        () -> {
          if (!superseded.get()) {
            scan(config);
          }
        };
    polling =
        watcher.watch(
            () -> files(config),
            config.settings().duration(Setting.RELOAD_DELAY),
            config.settings().duration(Setting.RELOAD_DELAY_IF_EMPTY),
            () -> inOrder.execute(scan));
    watch =
        () -> {
          superseded.set(true);
          polling.cancel();
        };
    scan.run();
  }

  private Set<Path> files(PluginConfig config) {
    Set<Path> files = new HashSet<>(importedFiles.get());
    discovery.find(config).forEach(source -> files.addAll(source.files()));
    return files;
  }

  private void scan(PluginConfig config) {
    List<Found> found =
        discovery.find(config).stream()
            .map(source -> new Found(source, FileStamps.fingerprint(source), guards.find(source)))
            .toList();
    onScan.accept(new Scan(found, FileStamps.of(importedFiles.get())));
  }
}
