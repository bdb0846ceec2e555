package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.plugin.js.npm.SuppliedPackages;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One plugin's script through all its runs. It starts a run in a worker whenever its {@link
 * RunSupervisor} wants one, and keeps what the runs have told.
 */
final class ScriptSupervisor implements ScriptSession.Owner, RunSupervisor.Owner<ScriptSession> {
  /** Each is polled for edits. */
  static final int MAX_WATCHED_IMPORTS = 10_000;

  private final JsPluginSource source;
  private final JsServices services;
  private final Settings settings;
  private final Path entry;
  private final SuppliedPackages packages;
  private final PluginContext context;
  private final List<String> earlierParts;
  private final RunSupervisor<ScriptSession> runs;
  private final Map<Path, String> imported = new ConcurrentHashMap<>();
  private final AtomicBoolean importsOverflowed = new AtomicBoolean();

  /** The latest run, which may still be loading. */
  private volatile @Nullable ScriptSession latest;

  private volatile JsonNode configAtStart = Json.object();
  private volatile JsonNode manifest = Json.object();

  ScriptSupervisor(
      JsPluginSource source,
      Path entry,
      SuppliedPackages packages,
      PluginContext context,
      List<String> earlierParts) {
    this.source = source;
    this.services = source.services();
    this.settings = source.config().settings();
    this.entry = entry;
    this.packages = packages;
    this.context = context;
    this.earlierParts = earlierParts;
    runs =
        new RunSupervisor<>(
            this, services.scheduler(), settings.duration(Setting.PLUGIN_LOAD_TIMEOUT));
  }

  /** What the script last said that it contributes. */
  JsonNode manifest() {
    return manifest;
  }

  Optional<String> degradation() {
    return runs.degradation();
  }

  /** Whether its latest run asked for a package that could not be installed. */
  boolean lackedAnInstall() {
    return Optional.ofNullable(latest).filter(ScriptSession::lackedAnInstall).isPresent();
  }

  Map<Path, String> importedFiles() {
    return Map.copyOf(imported);
  }

  /** The script, if it is running now. */
  Optional<ScriptSession> current() {
    return runs.current();
  }

  /** The script, which is started if it is not running. */
  ScriptSession running() throws ScriptException, InterruptedException {
    return ScriptSession.await(runs.running());
  }

  /** Gives a running script the config as it is now. */
  void configure() {
    ObjectNode params = Json.object().set("config", PlainJson.tree(context.config()));
    current().ifPresent(session -> session.tell("configure", params));
  }

  /** Lets the script clean up, for a moment at most. */
  void close() {
    try {
      runs.close().get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public ScriptSession newRun() {
    ScriptSession session =
        new ScriptSession(
            this,
            new HostCalls(context, source.config().folders()),
            packages,
            services,
            heapMegabytes());
    latest = session;
    return session;
  }

  @Override
  public CompletableFuture<?> load(ScriptSession session) {
    return CompletableFuture.completedFuture(session)
        .thenComposeAsync(this::open, services.executor());
  }

  /** May block, since it reads files and may start a worker. */
  private CompletableFuture<JsonNode> open(ScriptSession session) {
    RealmSpec spec =
        new RealmSpec(
            source.id(),
            context.directory(),
            source.config().environment().orElse(services.environment()).variables(),
            settings.duration(Setting.PLUGIN_BUSY_LIMIT),
            packages.declaredNames());
    ObjectNode params = StartParams.of(source, entry, context, knownParts());
    configAtStart = params.path("config");
    try {
      session.attach(
          services.workers().open(source.origin().location(), spec, heapMegabytes(), session));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(
          ScriptException.notRun("no worker could be started for it: " + e.getMessage()));
    }
    return session.request("start", params, null);
  }

  /** A restart must not lose a part either. */
  private List<String> knownParts() {
    return Stream.concat(
            earlierParts.stream(), manifest.path("parts").valueStream().map(JsonNode::asText))
        .toList();
  }

  private int heapMegabytes() {
    return settings.count(Setting.PLUGIN_HEAP_MEGABYTES);
  }

  @Override
  public void onLoaded(boolean restarted) {
    if (!configAtStart.equals(PlainJson.tree(context.config()))) {
      configure();
    }
    if (restarted) {
      context.contributionsChanged();
    }
  }

  @Override
  public void onEnded(String reason) {
    context.logger().log(Level.WARNING, "It restarts on its next call, because " + reason);
    context.contributionsChanged();
  }

  @Override
  public void onRestartFailed() {
    context.contributionsChanged();
  }

  @Override
  public void onManifest(ScriptSession from, JsonNode changed) {
    if (from.equals(latest)) {
      manifest = changed;
      if (runs.hasLoaded()) {
        context.contributionsChanged();
      }
    }
  }

  @Override
  public void onImport(Path file, String stamp) {
    if (imported.size() < MAX_WATCHED_IMPORTS) {
      if (imported.putIfAbsent(file, stamp) == null && runs.hasLoaded()) {
        context.contributionsChanged();
      }
    } else if (!imported.containsKey(file) && !importsOverflowed.getAndSet(true)) {
      context
          .logger()
          .log(
              Level.WARNING,
              "It has imported over "
                  + MAX_WATCHED_IMPORTS
                  + " files; edits of later ones go unseen");
    }
  }
}
