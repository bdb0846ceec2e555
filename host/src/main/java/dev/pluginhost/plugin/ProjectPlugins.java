package dev.pluginhost.plugin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.api.Event;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The plugins of one project. No method blocks, and any thread may call them. */
public final class ProjectPlugins implements AutoCloseable {
  private static final Logger log = MaskedLogger.of(ProjectPlugins.class);

  private final PluginServices services;
  private final ProjectFacts facts;
  private final Runnable onChange;
  private final SerialQueue queue = new SerialQueue();
  private final PluginSlot.Owner owner = new SlotOwner();
  private final SavedPlugins saved;
  private final PluginScanner scanner;
  private final DefinitionEditor editor;
  private final CallRunner runner;
  private final SlotCalls calls;

  private final Set<PluginInstance> instances = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> recordsRead = new CompletableFuture<>();
  private final CompletableFuture<Void> loaded = new CompletableFuture<>();
  private final CompletableFuture<Void> hooksReady = new CompletableFuture<>();
  private final CompletableFuture<Void> finished = new CompletableFuture<>();
  private volatile Snapshot snapshot = Snapshot.OPENING;

  // Only tasks of the queue touch these.
  private Map<Origin, PluginSlot> slots = Map.of();
  private @Nullable List<PluginSlot> foundAtOpening;
  private Cancellable hookWait = Cancellable.NONE;
  private boolean closed;

  ProjectPlugins(
      PluginServices services, PluginConfig config, Set<PluginKind> kinds, Runnable onChange) {
    this.services = services;
    this.facts = new ProjectFacts(config);
    this.onChange = onChange;
    saved = new SavedPlugins(services, config, kinds);
    scanner =
        new PluginScanner(
            services, kinds, this::importedFiles, scan -> queue.execute(() -> apply(scan)));
    editor = new DefinitionEditor(services, queue, owner);
    runner = new CallRunner(services, owner::settings);
    calls = new SlotCalls(queue, runner);
  }

  void start() {
    hookWait =
        queue.schedule(
            services.scheduler(), owner.settings().duration(Setting.HOOK_WAIT), this::stopWaiting);
    update(facts.config());
    Futures.forward(CompletableFuture.runAsync(saved::read, services.executor()), recordsRead);
  }

  /**
   * Takes a config that was reloaded. Plugins whose options and files are the same keep running.
   */
  public void update(PluginConfig config) {
    facts.update(config);
    Futures.whenDone(recordsRead, () -> queue.execute(() -> scanner.follow(facts.config())));
  }

  public Contributions contributions() {
    return snapshot.contributions();
  }

  /** In plugin order. */
  public synchronized List<PluginStatus> statuses() {
    return snapshot.statuses().stream().map(Supplier::get).toList();
  }

  /** Completes when every plugin found at opening has loaded, failed or timed out. */
  public CompletableFuture<Void> loaded() {
    return loaded.copy();
  }

  /** Completes as {@link #loaded} does, or when calls have waited for as long as they may. */
  public CompletableFuture<Void> hooksReady() {
    return hooksReady.copy();
  }

  /** Completes when every plugin that was edited or added so far has loaded or failed. */
  public CompletableFuture<Void> caughtUp() {
    // By way of the queue, where a new config may be on its way to the scanner.
    CompletableFuture<Void> scanned =
        Futures.then(CompletableFuture.runAsync(() -> {}, queue), queued -> scanner.caughtUp());
    return Futures.then(
        scanned, seen -> completedFuture(null).thenComposeAsync(applied -> editsTried(), queue));
  }

  private CompletableFuture<Void> editsTried() {
    return CompletableFuture.allOf(
        slots.values().stream().map(PluginSlot::editTried).toArray(CompletableFuture<?>[]::new));
  }

  /** What a call that waits for the project's plugins is waiting for, in words. */
  public String awaited() {
    List<String> loading =
        statuses().stream()
            .filter(status -> status.state() == PluginStatus.State.LOADING)
            .map(PluginStatus::id)
            .toList();
    return loading.isEmpty()
        ? "the project to open"
        : "the plugin%s %s to load"
            .formatted(loading.size() == 1 ? "" : "s", String.join(", ", loading));
  }

  /** The hooks for one call. The caller closes them when the call has ended. */
  public Hooks acquireHooks() {
    Hooks hooks = snapshot.hooks();
    while (!hooks.acquire()) {
      hooks = snapshot.hooks();
    }
    if (hooks.obstacle().isPresent()) {
      queue.execute(() -> slots.values().forEach(PluginSlot::retry));
    }
    return hooks;
  }

  /** The hooks as they are now, to look at. Their plugins may close at any time. */
  public Hooks currentHooks() {
    return snapshot.hooks();
  }

  /** Runs hooks and tools. */
  public CallRunner runner() {
    return runner;
  }

  public void publish(Event event) {
    facts.note(event);
    queue.execute(() -> instances.forEach(instance -> instance.events().add(event)));
  }

  /** Ends the calls that are running in plugins, and closes the plugins in the background. */
  @Override
  public void close() {
    queue.execute(
        () -> {
          if (!closed) {
            closed = true;
            shutDown();
          }
        });
  }

  /** Completes when the project and all its plugins have closed. */
  CompletableFuture<Void> finished() {
    return finished;
  }

  List<String> unclosed() {
    return instances.stream().map(PluginInstance::id).toList();
  }

  private Collection<Path> importedFiles() {
    return snapshot.importedFiles().stream().flatMap(Set::stream).toList();
  }

  private void apply(PluginScanner.Scan scan) {
    queue.assertInside();
    if (closed) {
      return;
    }
    Map<Origin, PluginSlot> gone = new HashMap<>(slots);
    Map<Origin, PluginSlot> before = slots;
    scan.plugins().forEach(found -> gone.remove(found.source().origin()));
    slots = new LinkedHashMap<>();
    for (PluginScanner.Found found : scan.plugins()) {
      Origin origin = found.source().origin();
      PluginSlot slot =
          before.containsKey(origin) ? before.get(origin) : takePredecessor(gone, found.source());
      if (slot == null) {
        slot = new PluginSlot(found, saved.get(origin), owner, queue, services.scheduler());
        if (foundAtOpening == null) {
          slot.load();
        } else {
          slot.loadEdit();
        }
      } else {
        slot.refresh(found, scan.imported());
      }
      slots.put(origin, slot);
    }
    if (foundAtOpening == null) {
      foundAtOpening = new ArrayList<>(slots.values());
    }
    foundAtOpening.removeAll(gone.values());
    publishSnapshot();
    for (PluginSlot slot : gone.values()) {
      log.info("Unloaded plugin {}", slot.id());
      slot.remove();
    }
  }

  /**
   * A new version under a new file name or npm spec is a reload too, or a guard would be absent
   * while its upgrade loads.
   */
  private static @Nullable PluginSlot takePredecessor(
      Map<Origin, PluginSlot> gone, PluginSource successor) {
    for (Map.Entry<Origin, PluginSlot> candidate : gone.entrySet()) {
      PluginSource source = candidate.getValue().source();
      if (source.id().equals(successor.id()) && source.kind() == successor.kind()) {
        return gone.remove(candidate.getKey());
      }
    }
    return null;
  }

  private void publishSnapshot() {
    queue.assertInside();
    if (closed) {
      return;
    }
    editor.follow(slots.values());
    announce(Snapshot.of(slots.values(), editor, calls, owner.settings()));
    saved.save(slots.values());
    if (foundAtOpening != null
        && foundAtOpening.stream().noneMatch(PluginSlot::isLoadingFirstTime)) {
      endOpening();
    }
  }

  /** The lock keeps anyone from seeing a plugin active before the project has been told of it. */
  private synchronized void announce(Snapshot next) {
    snapshot = next;
    try {
      onChange.run();
    } catch (RuntimeException e) {
      log.error("A change of plugins could not be applied", e);
    }
  }

  private void stopWaiting() {
    for (PluginSlot slot : slots.values()) {
      if (slot.isLoadingFirstTime() && slot.saved() == null && !slot.isKnownGuard()) {
        log.warn("Plugin {} is still loading, so calls go on without any hooks it has", slot.id());
      }
    }
    hooksReady.complete(null);
  }

  private void endOpening() {
    hookWait.cancel();
    hooksReady.complete(null);
    loaded.complete(null);
  }

  private void shutDown() {
    snapshot = Snapshot.CLOSED;
    scanner.stop();
    editor.stop();
    slots.values().forEach(PluginSlot::remove);
    slots = Map.of();
    runner.abortAll("the project closed while it ran");
    endOpening();
    Stream<CompletableFuture<Void>> remaining =
        Stream.concat(instances.stream().map(PluginInstance::closed), Stream.of(saved.flushed()));
    Futures.forward(
        CompletableFuture.allOf(remaining.toArray(CompletableFuture<?>[]::new)), finished);
  }

  private final class SlotOwner implements PluginSlot.Owner {
    @Override
    public PluginInstance newInstance(PluginSource source) {
      PluginInstance instance =
          new PluginInstance(source, services, facts, () -> queue.execute(this::changed));
      instances.add(instance);
      Futures.whenDone(instance.closed(), () -> instances.remove(instance));
      return instance;
    }

    @Override
    public Settings settings() {
      return facts.config().settings();
    }

    @Override
    public void changed() {
      publishSnapshot();
    }
  }
}
