package dev.pluginhost.plugin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.api.Plugin;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.FileStamp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One loaded version of a plugin. All of its code runs through {@link #enter}, and it is closed
 * once it has been retired and the last user has let go.
 */
final class PluginInstance {
  private static final Logger log = MaskedLogger.of(PluginInstance.class);

  private final PluginSource source;
  private final PluginServices services;
  private final ProjectFacts project;
  private final Runnable onChange;
  private final EventQueue events;
  private final PluginTransports transports;
  private final Executor readings;

  /** Counts the owner too, until it retires the instance. Zero is final. */
  private final AtomicInteger users = new AtomicInteger(1);

  private final AtomicBoolean readingWanted = new AtomicBoolean();
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final Map<Path, String> importedFiles = new ConcurrentHashMap<>();
  private final Map<Path, String> changedWhileLoading = new ConcurrentHashMap<>();
  private volatile @Nullable Plugin plugin;
  private volatile Offer offer = Offer.NOTHING;

  PluginInstance(
      PluginSource source, PluginServices services, ProjectFacts project, Runnable onChange) {
    this.source = source;
    this.services = services;
    this.project = project;
    this.onChange = onChange;
    events = new EventQueue(this, services.executor());
    transports = new PluginTransports(this, services.executor());
    readings = MoreExecutors.newSequentialExecutor(services.executor());
  }

  String id() {
    return hosted().flatMap(HostedPlugin::declaredId).orElseGet(source::id);
  }

  PluginSource source() {
    return source;
  }

  Offer offer() {
    return offer;
  }

  EventQueue events() {
    return events;
  }

  PluginTransports transports() {
    return transports;
  }

  /** The files that it has imported, each with the stamp that it had then. */
  Map<Path, String> importedFiles() {
    return importedFiles;
  }

  /** Whether a file that it imported had changed by the time that it had loaded. */
  boolean wasOutdatedAtOnce() {
    return !changedWhileLoading.isEmpty();
  }

  /** Counts those changes as seen, so that they cause no reload. */
  void overlookChangesWhileLoading() {
    importedFiles.putAll(changedWhileLoading);
  }

  Optional<HostedPlugin> hosted() {
    return plugin instanceof HostedPlugin hosted ? Optional.of(hosted) : Optional.empty();
  }

  CompletableFuture<Void> closed() {
    return closed;
  }

  /**
   * Loads and starts the plugin on a worker. Cancelling the future interrupts that.
   *
   * @param earlierParts the parts of the version that loaded last
   * @param notes what this very version left for its next start
   */
  CompletableFuture<Offer> start(List<String> earlierParts, JsonNode notes) {
    return services.run(() -> use(() -> loadAndStart(earlierParts, notes)));
  }

  private Offer loadAndStart(List<String> earlierParts, JsonNode notes) throws Exception {
    Plugin loaded = source.load();
    plugin = loaded;
    try {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      hosted().ifPresent(it -> it.recallParts(earlierParts));
      hosted().ifPresent(it -> it.recallNotes(notes));
      PluginContext context =
          new HostContext(source, services.environment(), project, this::contributionsChanged);
      offer =
          enter(
              () -> {
                loaded.start(context);
                return Offer.of(loaded);
              });
    } finally {
      noteImportedFiles();
    }
    started.complete(null);
    events.open();
    return offer;
  }

  /** Requests that come while one is waiting share its reading. */
  private void contributionsChanged() {
    if (readingWanted.compareAndSet(false, true)) {
      Futures.whenDone(started, () -> readings.execute(this::readAgain));
    }
  }

  private void readAgain() {
    readingWanted.set(false);
    if (!acquire()) {
      return;
    }
    try {
      offer = enter(() -> Offer.of(requireNonNull(plugin)));
    } catch (Exception | Error e) {
      log.warn("Plugin {} keeps its earlier contributions: {}", id(), Failures.describe(e));
    } finally {
      noteImportedFiles();
      release();
    }
    onChange.run();
  }

  private void noteImportedFiles() {
    hosted().map(HostedPlugin::importedFiles).orElse(Map.of()).forEach(this::noteImportedFile);
  }

  private void noteImportedFile(Path file, String whenRead) {
    if (importedFiles.containsKey(file)) {
      return;
    }
    String now = FileStamp.of(file);
    // A file that is gone already was a temporary one, which each load would make anew.
    boolean changed = !now.equals(whenRead) && !now.equals(FileStamp.MISSING);
    if (changed) {
      changedWhileLoading.put(file, now);
    }
    importedFiles.put(file, changed ? whenRead : now);
  }

  /** Keeps the plugin open until {@link #release}. False if it is too late for that. */
  boolean acquire() {
    return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  void release() {
    if (users.decrementAndGet() == 0) {
      services.executor().execute(this::close);
    }
  }

  /** Takes the instance out of service. Its owner calls this once. */
  void retire() {
    transports.disconnectAll();
    release();
  }

  /** As {@link #enter}, for a caller that has not acquired the instance. */
  <T> T use(Callable<T> code) throws Exception {
    if (!acquire()) {
      throw new IllegalStateException("the plugin " + id() + " has been unloaded");
    }
    try {
      return enter(code);
    } finally {
      release();
    }
  }

  /** Runs plugin code with its own context class loader, where libraries look for their parts. */
  <T> T enter(Callable<T> code) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    thread.setContextClassLoader(hosted().flatMap(HostedPlugin::classLoader).orElse(previous));
    try {
      return code.call();
    } finally {
      thread.setContextClassLoader(previous);
    }
  }

  private void close() {
    Plugin loaded = plugin;
    try {
      if (loaded != null) {
        enter(Executors.callable(loaded::close));
      }
    } catch (Exception | Error e) {
      log.warn("Plugin {} failed to close: {}", id(), Failures.describe(e));
    } finally {
      // Whoever still holds this instance must not hold the plugin's classes through it.
      plugin = null;
      offer = Offer.NOTHING;
      closed.complete(null);
    }
  }
}
