package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.api.Event;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.config.ConfigSource;
import dev.pluginhost.config.PluginConfig;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.plugin.Contributions;
import dev.pluginhost.plugin.PluginManager;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.hooks.HookPipeline;
import dev.pluginhost.project.catalogue.CatalogueStore;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.permission.Permissions;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import dev.pluginhost.upstream.supervisor.Supervisors;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One open scope. Whatever changes (a file, a plugin, a server) is worked into a new {@link
 * ProjectView} on the project's own queue, which calls and lists only read.
 */
public final class Project {
  private static final Logger log = MaskedLogger.of(Project.class);

  /** Opens projects, and holds what they all share. */
  public static final class Factory {
    final Supervisors supervisors;
    final CatalogueStore catalogues;
    final Set<TransportProvider> transports;
    final SelfReference selfReference;
    final Admission admission = new Admission();
    private final Environment environment;
    private final PluginManager plugins;
    private final HookPipeline.Factory hooks;
    private final FileWatcher watcher;
    private final Scheduler scheduler;
    private final Executor executor;
    private final Set<ProjectObserver> observers;

    @Inject
    Factory(
        Set<TransportProvider> transports,
        Supervisors supervisors,
        CatalogueStore catalogues,
        PluginManager plugins,
        HookPipeline.Factory hooks,
        FileWatcher watcher,
        Scheduler scheduler,
        Executor executor,
        HostIdentity identity,
        Environment environment,
        Set<ProjectObserver> observers) {
      this.observers = observers;
      this.environment = environment;
      this.transports = transports;
      this.supervisors = supervisors;
      this.catalogues = catalogues;
      this.plugins = plugins;
      this.hooks = hooks;
      this.watcher = watcher;
      this.scheduler = scheduler;
      this.executor = executor;
      this.selfReference = new SelfReference(identity, environment);
    }

    /** Returns at once. */
    public Project open(ScopeKind kind, Path directory, ConfigSource source) {
      Project project = new Project(this, kind, directory, source);
      project.queue.execute(project::open);
      return project;
    }
  }

  private record Running(ServerSet servers, ProjectPlugins plugins, HookPipeline hooks) {}

  private final Factory host;
  private final ScopeKind kind;
  private final Path directory;
  private final Executor queue;
  private final LiveConfig config;
  private final Recollection recollection;
  private final Disconnections disconnections;
  private final OpenCalls calls = new OpenCalls();
  private final Views views = new Views();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /** Null until there is a good config. */
  private @Nullable Running running;

  private @Nullable Contributions applied;
  private Cancellable firstListTimer = Cancellable.NONE;
  private boolean overdue;
  private boolean closed;
  private volatile boolean overridden;

  private Project(Factory host, ScopeKind kind, Path directory, ConfigSource source) {
    this.host = host;
    this.kind = kind;
    this.directory = directory;
    queue = MoreExecutors.newSequentialExecutor(host.executor);
    config = new LiveConfig(source, directory, host.watcher, this::reloadConfig);
    recollection = new Recollection(kind.idOf(directory), host.catalogues);
    disconnections = new Disconnections(host.environment.state(), kind, directory);
  }

  public ScopeKind kind() {
    return kind;
  }

  public Path directory() {
    return directory;
  }

  /** Everything, as one MCP server. */
  public Toolbox toolbox() {
    return new Toolbox(this, Selection.ALL, Optional.empty());
  }

  /** One server, under its own names. */
  public Toolbox toolbox(String server) {
    return new Toolbox(this, Selection.of(server), Optional.empty());
  }

  /** Only the tools and prompts that plugins add. */
  public Toolbox pluginToolbox() {
    return new Toolbox(this, Selection.PLUGINS, Optional.empty());
  }

  /** The project with every change so far worked in. Fails with a {@link ProjectException}. */
  public CompletableFuture<ProjectView> view() {
    return viewWhen(view -> true);
  }

  public CompletableFuture<ProjectView> viewWhen(Predicate<ProjectView> condition) {
    ProjectView current = views.current();
    if (current != null && condition.test(current)) {
      return completedFuture(current);
    }
    CompletableFuture<ProjectView> later = new CompletableFuture<>();
    queue.execute(
        () -> {
          views.await(condition, later);
          refresh();
        });
    return later;
  }

  /**
   * As {@link #view}, for a person who may just have saved a file: it looks at the config and the
   * plugins now, and waits for their reload for as long as calls wait for plugins.
   */
  public CompletableFuture<ProjectView> caughtUp() {
    CompletableFuture<Void> configSeen =
        completedFuture(config).thenComposeAsync(LiveConfig::caughtUp, queue);
    CompletableFuture<Void> reloaded =
        Futures.then(Futures.then(configSeen, seen -> view()), view -> view.plugins().caughtUp());
    Cancellable limit =
        host.scheduler.schedule(
            settings().duration(Setting.HOOK_WAIT), () -> reloaded.cancel(true));
    Futures.whenDone(reloaded, limit::cancel);
    return reloaded.exceptionally(lateOrUnserved -> null).thenCompose(waited -> view());
  }

  /** The latest view, which may be a moment behind. */
  public Optional<ProjectView> lastView() {
    return views.latest();
  }

  /** Why there is no view, if the config is the reason. */
  public Optional<String> whyUnserved() {
    return config
        .fault()
        .filter(fault -> config.good().isEmpty())
        .map(
            fault ->
                fault
                    + ". The project is not served until this is mended, since the file may hold deny rules");
  }

  /** Runs {@code listener}, which must not block, after each new view. */
  public Cancellable subscribe(Runnable listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  /** Reads the config source again. */
  public void reloadConfig() {
    views.countChange();
    queue.execute(this::load);
  }

  /** The merged config value by value, as {@link ProjectConfig#report} gives it. */
  public CompletableFuture<ArrayNode> reportConfig() {
    return whileRunning(
        (live, good) -> good.report(live.servers().additions(live.plugins().contributions())));
  }

  /** Adds a server or changes one, until the host stops. */
  public CompletableFuture<ProjectView> putServer(String name, JsonNode entry) {
    return override((servers, good) -> servers.put(name, entry, good));
  }

  public CompletableFuture<ProjectView> removeServer(String name) {
    return override((servers, good) -> servers.remove(name));
  }

  /** Switches a server off, for later hosts too. Completes when that is on disk. */
  public CompletableFuture<Void> disconnect(ManagedServer server) {
    overridden = true;
    return server.disconnect().thenRunAsync(this::refresh, queue);
  }

  /** Why a server that the user has disconnected will run again after a restart, if it will. */
  public Optional<String> whyDisconnectIsNotKept(String server) {
    return disconnections.whyNotKept(server);
  }

  /** Whether closing the project would forget something that the user has told it. */
  boolean isOverridden() {
    return overridden;
  }

  CompletableFuture<Reply> run(Route route, ObjectNode params, Caller caller, ProjectView view) {
    Consumer<CallReport> report =
        call -> host.observers.forEach(observer -> observer.onCall(this, call));
    return calls.add(
        host.admission.admit(() -> CallPipeline.callTool(route, params, caller, view, report)));
  }

  Scheduler scheduler() {
    return host.scheduler;
  }

  public Settings settings() {
    return config.settings();
  }

  Recollection recollection() {
    return recollection;
  }

  /** Ends the servers and their calls, and closes the plugins. */
  public CompletableFuture<Void> close() {
    return CompletableFuture.runAsync(this::shutDown, queue).thenCompose(closing -> calls.end());
  }

  private void shutDown() {
    if (closed) {
      return;
    }
    closed = true;
    views.withdraw();
    config.close();
    recollection.close();
    firstListTimer.cancel();
    host.observers.forEach(observer -> observer.onClosed(this));
    refresh();
    if (running != null) {
      running.servers().shutDown();
      running.plugins().close();
    }
  }

  private void open() {
    recollection.load();
    load();
  }

  private void load() {
    if (!closed && config.reload()) {
      PluginConfig forPlugins = config.good().orElseThrow().plugins();
      if (running == null) {
        running = start(forPlugins);
      } else {
        log.info("Reloaded the config of {}", directory);
        running.plugins().update(forPlugins);
        running.plugins().publish(new Event("config.changed", Map.of()));
      }
      applied = null;
    }
    if (!closed && running == null) {
      host.observers.forEach(observer -> observer.onUnserved(this));
    }
    views.countChange();
    refresh();
  }

  private Running start(PluginConfig forPlugins) {
    Runnable timeIsUp =
        () -> {
          overdue = true;
          changed();
        };
    firstListTimer =
        host.scheduler.schedule(
            config.settings().duration(Setting.FIRST_LIST_WAIT), () -> queue.execute(timeIsUp));
    ProjectPlugins plugins = host.plugins.open(forPlugins, kind.plugins(), this::changed);
    return new Running(
        new ServerSet(
            host, kind, directory, disconnections, recollection.pluginServers(), this::changed),
        plugins,
        host.hooks.create(plugins));
  }

  private void changed() {
    views.countChange();
    queue.execute(this::refresh);
  }

  private void refresh() {
    if (closed || running == null) {
      views.refuseWaiters(this::unavailable);
      return;
    }
    ProjectView current = views.current();
    views.offerToWaiters(current == null ? publish(running) : current);
  }

  private ProjectView publish(Running live) {
    ProjectView before = views.latest().orElse(null);
    ProjectView view = views.publish(() -> nextView(live, before));
    recollection.notePluginServers(live.servers().pluginServers());
    ProjectEvents.publish(before == null ? Map.of() : before.servers(), view);
    host.observers.forEach(observer -> observer.onView(this, view));
    listeners.forEach(Runnable::run);
    return view;
  }

  private ProjectView nextView(Running live, @Nullable ProjectView before) {
    ProjectConfig good = config.good().orElseThrow();
    Contributions plugins = live.plugins().contributions();
    if (!plugins.equals(applied)) {
      applied = plugins;
      config.warnOf(Sets.union(good.warnings(), live.servers().apply(good, plugins)));
    }
    live.servers().saveDisconnections();
    SortedMap<String, CataloguedServer.View> servers = live.servers().look();
    Permissions permissions = Permissions.of(good);
    Tables tables =
        (before == null ? Tables.empty(StatusTool.of(this)) : before.tables())
            .updated(servers, plugins, permissions);
    boolean settled =
        overdue
            || (before != null && before.settled())
            || (plugins.complete() && servers.values().stream().noneMatch(ProjectView::isStarting));
    return new ProjectView(
        servers,
        tables,
        permissions,
        live.plugins(),
        plugins,
        live.hooks(),
        live.servers().awaitingPlugins(),
        settled,
        overdue,
        config.problems());
  }

  private CompletableFuture<ProjectView> override(BiConsumer<ServerSet, ProjectConfig> edit) {
    return whileRunning(
            (live, good) -> {
              edit.accept(live.servers(), good);
              overridden = true;
              applied = null;
              return views.countChange();
            })
        .thenCompose(counted -> view());
  }

  private <T> CompletableFuture<T> whileRunning(BiFunction<Running, ProjectConfig, T> task) {
    return CompletableFuture.supplyAsync(
        () -> {
          if (closed || running == null) {
            throw unavailable();
          }
          return task.apply(running, config.good().orElseThrow());
        },
        queue);
  }

  private ProjectException unavailable() {
    String reason =
        closed ? "The project is closing" : whyUnserved().orElse("The project is opening");
    return new ProjectException(ProjectException.Kind.UNAVAILABLE, reason);
  }
}
