package dev.pluginhost.plugin.js;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.Failures;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One plugin's script through all its runs. It starts a run in a worker whenever its {@link
 * RunSupervisor} wants one, and keeps what the runs have told.
 */
final class ScriptSupervisor implements ScriptSession.Owner, RunSupervisor.Owner<ScriptSession> {
  /** How long a run's calls may keep a new version from its port. */
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);

  private static final AtomicLong CREATED = new AtomicLong();

  private final long number = CREATED.incrementAndGet();
  private final JsPluginSource source;
  private final JsServices services;
  private final ScriptLauncher launcher;
  private final PluginContext context;
  private final List<String> earlierParts;
  private final RunSupervisor<ScriptSession> runs;
  private final ImportedFiles imported;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  /** The latest run, which may still be loading. */
  private volatile @Nullable ScriptSession latest;

  /** The latest run that has loaded. */
  private volatile @Nullable ScriptSession loaded;

  /** A run that is to end once it has answered its calls. */
  private volatile @Nullable ScriptSession leaving;

  /** The version that has taken this one's port, and so gets its calls. */
  private volatile @Nullable ScriptSupervisor successor;

  private volatile JsonNode configTold = Json.object();
  private volatile JsonNode manifest = Json.object();

  ScriptSupervisor(
      JsPluginSource source,
      ScriptLauncher launcher,
      PluginContext context,
      List<String> earlierParts) {
    this.source = source;
    this.services = source.services();
    this.launcher = launcher;
    this.context = context;
    this.earlierParts = earlierParts;
    imported = new ImportedFiles(context.logger());
    Duration loadLimit = source.config().settings().duration(Setting.PLUGIN_LOAD_TIMEOUT);
    runs = new RunSupervisor<>(this, services.scheduler(), loadLimit);
  }

  /** What the script last said that it contributes. */
  JsonNode manifest() {
    return manifest;
  }

  Optional<String> degradation() {
    ScriptSupervisor next = successor;
    return runs.degradation()
        .or(
            () ->
                next != null && next.hasFailed()
                    ? Optional.of("it gave its port to a new version, which then did not load")
                    : Optional.empty());
  }

  /** Whether its latest run asked for a package that could not be installed. */
  boolean lackedAnInstall() {
    return Optional.ofNullable(latest).filter(ScriptSession::lackedAnInstall).isPresent();
  }

  ImportedFiles imported() {
    return imported;
  }

  /** The script, if it is running now. */
  Optional<ScriptSession> current() {
    return runs.current();
  }

  /** The script, which is started if it is not running. */
  ScriptSession running() throws ScriptException, InterruptedException {
    ScriptSupervisor next = successor;
    return next != null && !next.closed.isDone()
        ? next.running()
        : ScriptSession.await(runs.running());
  }

  boolean isDormant() {
    return Dormancy.in(manifest).isPresent();
  }

  /** What the next start of the host needs in order not to run the script, if it need not. */
  Optional<JsonNode> dormancyNote() {
    JsonNode said = manifest;
    return Dormancy.in(said)
        .filter(Dormancy::lasting)
        .map(
            it ->
                Json.object()
                    .put("circumstances", it.circumstances(configTold, source.environment()))
                    .set("manifest", said));
  }

  /** Takes such a note in place of a first run, if it still holds. */
  boolean staysDormant(JsonNode note) {
    JsonNode config = PlainJson.tree(context.config());
    Optional<String> now =
        Dormancy.in(note.path("manifest"))
            .map(it -> it.circumstances(config, source.environment()));
    if (now.filter(note.path("circumstances").asText()::equals).isPresent()) {
      configTold = config;
      manifest = note.path("manifest");
    }
    return isDormant();
  }

  /** Gives the script the config as it is now. A dormant one is started, if that could matter. */
  void configure() {
    JsonNode config = PlainJson.tree(context.config());
    Optional<Dormancy> dormancy = Dormancy.in(manifest);
    if (dormancy.isEmpty()) {
      current()
          .ifPresent(
              session -> {
                configTold = config;
                session.tell("configure", Json.object().set("config", config));
              });
    } else if (dormancy.get().readsConfig() && !config.equals(configTold)) {
      current().ifPresent(runs::stop);
      startInBackground();
    }
  }

  /** Lets the script clean up, for a moment at most. */
  void close() {
    closed.complete(null);
    try {
      runs.close().get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isNewerThan(ScriptSupervisor other) {
    return number > other.number;
  }

  /** Ends a run whose port {@code next} needs. */
  void makeWay(ScriptSession run, ScriptSupervisor next) {
    if (!next.equals(this)) {
      successor = next;
      Futures.whenDone(next.closed, context::contributionsChanged);
    }
    if (run.equals(loaded)) {
      stopWhenIdle(run);
      Futures.whenDone(
          run.ended(), services.scheduler().schedule(DRAIN_LIMIT, () -> runs.stop(run))::cancel);
    } else {
      run.close("a newer version needs its port");
    }
  }

  private void startInBackground() {
    Futures.whenDone(
        runs.running(),
        run -> context.contributionsChanged(),
        failure ->
            context
                .logger()
                .log(closed.isDone() ? Level.DEBUG : Level.WARNING, Failures.describe(failure)));
  }

  private boolean hasFailed() {
    return closed.isDone() && !runs.hasLoaded();
  }

  private void stopWhenIdle(ScriptSession run) {
    leaving = run;
    if (!run.isWorking()) {
      onIdle(run);
    }
  }

  @Override
  public ScriptSession newRun() {
    ScriptSession session = launcher.newSession(this, context);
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
    try {
      ObjectNode params =
          StartParams.of(source, launcher.open(session, context), context, knownParts());
      configTold = params.path("config");
      return session.request("start", params, null);
    } catch (ScriptException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** A restart must not lose a part either. */
  private List<String> knownParts() {
    return Stream.concat(
            earlierParts.stream(), manifest.path("parts").valueStream().map(JsonNode::asText))
        .toList();
  }

  @Override
  public void onLoaded(boolean restarted) {
    ScriptSession run = requireNonNull(latest);
    loaded = run;
    if (restarted && successor != null && successor.hasFailed()) {
      successor = null;
    }
    if (!configTold.equals(PlainJson.tree(context.config()))) {
      configure();
    }
    if (restarted) {
      context.contributionsChanged();
    }
    stopIfDormant(run);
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
      stopIfDormant(from);
    }
  }

  private void stopIfDormant(ScriptSession run) {
    if (isDormant() && run.equals(loaded)) {
      stopWhenIdle(run);
    }
  }

  @Override
  public void onIdle(ScriptSession from) {
    if (from.equals(leaving) && from.equals(runs.current().orElse(null))) {
      runs.stop(from);
      if (successor == null && !isDormant()) {
        // Events start no run, so a plugin that has moved to Bun would miss them until a call.
        startInBackground();
      }
    }
  }

  @Override
  public void onImport(Path file, String stamp) {
    if (imported.add(file, stamp) && runs.hasLoaded()) {
      context.contributionsChanged();
    }
  }

  /** A load is tried again on Bun. A call is not: it goes on, and fails where it needs the code. */
  @Override
  public String onNativeCode(ScriptSession from, String name) {
    EngineChoice engine = launcher.engine();
    engine.noteNativeCode(name);
    if (engine.choose().isPresent()) {
      context.logger().log(Level.INFO, "It moves to Bun, since it loads native code: " + name);
      if (from.equals(loaded)) {
        stopWhenIdle(from);
      } else {
        from.closeToLoadAgain("it needs Bun");
      }
    }
    context.contributionsChanged();
    return engine.advice();
  }

  @Override
  public CompletableFuture<?> onListen(ScriptSession from, String address) {
    return services.ports().claim(source.identity(), address, this, from);
  }
}
