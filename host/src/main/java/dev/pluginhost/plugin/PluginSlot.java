package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Backoff;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One plugin of a project through all its versions: the one in service, and the one that is loading
 * to replace it. Only tasks of the project's queue may use it.
 */
final class PluginSlot {
  private static final Logger log = MaskedLogger.of(PluginSlot.class);

  private static final Duration FIRST_RETRY = Duration.ofSeconds(30);
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(30);
  private static final int MAX_OUTDATED_LOADS = 3;

  /** Each keeps a thread, in a plugin that ignores interrupts. */
  static final int MAX_STUCK_LOADS = 16;

  /** What a slot needs of its project. */
  interface Owner {
    PluginInstance newInstance(PluginSource source);

    Settings settings();

    /** Publishes the state of all slots. */
    void changed();
  }

  private record Attempt(
      PluginInstance instance, CompletableFuture<?> start, Cancellable deadline) {}

  private final Owner owner;
  private final SerialQueue queue;
  private final Scheduler scheduler;
  private final WaitingCalls waiting;

  private PluginScanner.Found found;
  private @Nullable SavedPlugin saved;
  private @Nullable PluginInstance running;
  private String runningFingerprint = "";
  private CallLimit toolCalls = new CallLimit("calls");
  private CallLimit hookCalls = new CallLimit("hook calls");
  private @Nullable Attempt attempt;
  private @Nullable String error;
  private Optional<PluginStatus.Engine> engineThatFailed = Optional.empty();
  private final Backoff backoff = new Backoff(FIRST_RETRY, LONGEST_RETRY);
  private Cancellable retryTimer = Cancellable.NONE;
  private Map<Path, String> importedByLatest = Map.of();
  private int outdatedLoads;
  private CompletableFuture<Void> editTried = CompletableFuture.completedFuture(null);

  /** Loads that were given up, and whose code has not returned. */
  private int stuckLoads;

  PluginSlot(
      PluginScanner.Found found,
      @Nullable SavedPlugin saved,
      Owner owner,
      SerialQueue queue,
      Scheduler scheduler) {
    this.found = found;
    this.saved = saved;
    this.owner = owner;
    this.queue = queue;
    this.scheduler = scheduler;
    waiting = new WaitingCalls(queue);
  }

  PluginSource source() {
    return found.source();
  }

  String id() {
    return running == null ? source().id() : running.id();
  }

  @Nullable PluginInstance running() {
    return running;
  }

  /** The limit on the tools and prompts of the version in service. */
  CallLimit toolCalls() {
    return toolCalls;
  }

  /** Its hooks have a limit of their own, or a tool that hangs would block every other call. */
  CallLimit hookCalls() {
    return hookCalls;
  }

  @Nullable SavedPlugin saved() {
    return saved;
  }

  /** Whether it had a before-hook when it last loaded, in this project or another. */
  boolean isKnownGuard() {
    return records().anyMatch(SavedPlugin::guards);
  }

  Optional<String> error() {
    return Optional.ofNullable(error);
  }

  Set<Path> importedFiles() {
    return importedByLatest.keySet();
  }

  boolean isLoadingFirstTime() {
    return running == null && error == null;
  }

  PluginStatus.State state() {
    if (running != null) {
      return degradation().isPresent() ? PluginStatus.State.DEGRADED : PluginStatus.State.ACTIVE;
    }
    if (error == null) {
      return PluginStatus.State.LOADING;
    }
    // These very files have loaded before, so the cause lies outside them and may pass.
    boolean workedBefore = records().anyMatch(it -> it.isVersion(found.fingerprint()));
    return workedBefore ? PluginStatus.State.DEGRADED : PluginStatus.State.FAILED;
  }

  /** The status as it is now, but for the activity, which moves on without a change of state. */
  Supplier<PluginStatus> status(List<String> tools, Map<String, List<String>> needsOpenCode) {
    String id = id();
    PluginSource source = source();
    PluginStatus.State state = state();
    Optional<String> problem = degradation().or(this::error);
    Optional<PluginSource> loading = Optional.ofNullable(attempt).map(it -> it.instance().source());
    Optional<String> reloading =
        loading.filter(next -> running != null).map(next -> "loading a new version");
    List<String> idleHooks = hosted().map(HostedPlugin::hooksWithoutEffect).orElse(List.of());
    Optional<PluginStatus.Engine> engine =
        hosted().flatMap(HostedPlugin::engine).or(() -> engineThatFailed);
    boolean dormant = hosted().filter(HostedPlugin::isDormant).isPresent();
    return () ->
        new PluginStatus(
            id,
            source.kind(),
            source.origin(),
            state,
            problem,
            loading.flatMap(PluginSource::activity).or(() -> reloading),
            tools,
            idleHooks,
            engine,
            dormant,
            needsOpenCode);
  }

  /** Notes what the version in service lists, for the next start of the host. */
  void remember(Offer offer, List<ObjectNode> listedTools) {
    saved =
        new SavedPlugin(
            runningFingerprint,
            listedTools,
            offer.prompts().values().stream().map(Offer.Item::definition).toList(),
            !offer.beforeHooks().isEmpty(),
            !offer.definitionHooks().isEmpty(),
            hosted().map(HostedPlugin::parts).orElse(List.of()),
            hosted().map(HostedPlugin::notes).orElse(MissingNode.getInstance()));
  }

  /** Loads again if the plugin differs from the version that was last tried. */
  void refresh(PluginScanner.Found now, Map<Path, String> stamps) {
    queue.assertInside();
    boolean changed =
        !now.fingerprint().equals(found.fingerprint())
            || importedByLatest.entrySet().stream()
                .anyMatch(
                    file ->
                        !stamps
                            .getOrDefault(file.getKey(), file.getValue())
                            .equals(file.getValue()));
    found = now;
    if (changed) {
      loadEdit();
    }
  }

  /** Loads what somebody has just saved, and may be about to try. */
  void loadEdit() {
    if (editTried.isDone()) {
      editTried = new CompletableFuture<>();
    }
    load();
  }

  /** Completes when the latest edit has loaded or failed. */
  CompletableFuture<Void> editTried() {
    return editTried;
  }

  void load() {
    queue.assertInside();
    abandonAttempt();
    waiting.attemptBegins();
    PluginInstance instance = owner.newInstance(source());
    JsonNode notes =
        saved != null && saved.isVersion(found.fingerprint())
            ? saved.notes()
            : MissingNode.getInstance();
    CompletableFuture<Offer> start =
        instance.start(records().flatMap(it -> it.parts().stream()).toList(), notes);
    attempt = new Attempt(instance, start, deadline(instance));
    importedByLatest = instance.importedFiles();
    Futures.whenDone(
        start,
        offer -> queue.execute(() -> succeeded(instance)),
        failure -> {
          if (instance.source().kind() == PluginKind.JAVA) {
            Failures.logStack(instance.id(), "Loading it", failure);
          } else {
            log.debug("Loading {} ended with", instance.id(), failure);
          }
          String reason = Failures.describe(failure);
          queue.execute(() -> failed(instance, reason, failure instanceof UnavailableException));
        });
  }

  /** Tries a degraded plugin that never started again, unless that is under way. */
  void retry() {
    if (running == null
        && attempt == null
        && stuckLoads < MAX_STUCK_LOADS
        && state() == PluginStatus.State.DEGRADED) {
      load();
    }
  }

  /**
   * Completes {@code call} once a version is in service, or an attempt has failed and another would
   * be no use. Fails it if too many wait already.
   */
  void awaitService(CompletableFuture<Void> call) {
    boolean late = attempt != null;
    retry();
    if (running != null || attempt == null) {
      call.complete(null);
    } else if (waiting.isFull()) {
      call.completeExceptionally(toolCalls.refusal());
    } else {
      waiting.add(call, late);
    }
  }

  void remove() {
    queue.assertInside();
    abandonAttempt();
    if (running != null) {
      running.retire();
    }
    running = null;
    saved = null;
    error = "it was removed";
    editTried.complete(null);
    waiting.wakeAll();
  }

  private Cancellable deadline(PluginInstance instance) {
    Duration limit =
        owner.settings().duration(Setting.PLUGIN_LOAD_TIMEOUT).plus(source().installAllowance());
    String tooLate =
        "it did not finish loading within %s ms (pluginHost.%s)"
            .formatted(limit.toMillis(), Setting.PLUGIN_LOAD_TIMEOUT.key());
    return queue.schedule(scheduler, limit, () -> failed(instance, tooLate, false));
  }

  private void succeeded(PluginInstance instance) {
    queue.assertInside();
    if (attempt == null || attempt.instance() != instance) {
      return;
    }
    limitOutdatedLoads(instance);
    attempt.deadline().cancel();
    attempt = null;
    error = null;
    backoff.reset();
    PluginInstance replaced = running;
    running = instance;
    runningFingerprint = found.fingerprint();
    toolCalls = new CallLimit("calls");
    hookCalls = new CallLimit("hook calls");
    log.info(
        "{} plugin {} from {}{}",
        replaced == null ? "Loaded" : "Reloaded",
        id(),
        location(),
        id().equals(source().id()) ? "" : ", found as " + source().id());
    owner.changed();
    if (replaced != null) {
      replaced.retire();
    }
    editTried.complete(null);
    waiting.wakeAll();
  }

  private void failed(PluginInstance instance, String reason, boolean mayPass) {
    queue.assertInside();
    if (attempt == null || attempt.instance() != instance) {
      return;
    }
    limitOutdatedLoads(instance);
    engineThatFailed = instance.hosted().flatMap(HostedPlugin::engine);
    abandonAttempt();
    if (backoff.isReset() || !mayPass) {
      log.warn(
          "Plugin {} ({}) failed to load{}: {}",
          id(),
          location(),
          running == null ? "" : ", so its previous version stays in service",
          reason);
    }
    error =
        stuckLoads < MAX_STUCK_LOADS
            ? reason
            : "%s, and it is not tried again while %s earlier loads have not returned"
                .formatted(reason, MAX_STUCK_LOADS);
    if (mayPass) {
      retryTimer = queue.schedule(scheduler, backoff.next(), this::load);
    } else {
      backoff.reset();
    }
    owner.changed();
    editTried.complete(null);
    waiting.wakeEarly();
    if (waiting.hasLate()) {
      retry();
      waiting.wakeLate();
    }
  }

  /** A plugin that rewrites a file which it imports would otherwise reload for ever. */
  private void limitOutdatedLoads(PluginInstance instance) {
    outdatedLoads = instance.wasOutdatedAtOnce() ? outdatedLoads + 1 : 0;
    if (outdatedLoads >= MAX_OUTDATED_LOADS) {
      instance.overlookChangesWhileLoading();
    }
  }

  private void abandonAttempt() {
    retryTimer.cancel();
    Attempt abandoned = attempt;
    attempt = null;
    if (abandoned != null) {
      abandoned.deadline().cancel();
      if (abandoned.start().cancel(true)) {
        stuckLoads++;
        Futures.whenDone(abandoned.instance().closed(), () -> queue.execute(() -> stuckLoads--));
      }
      abandoned.instance().retire();
    }
  }

  private Stream<SavedPlugin> records() {
    return Stream.concat(Stream.ofNullable(saved), found.asGuard().stream());
  }

  private String location() {
    return source().origin().location();
  }

  private Optional<String> degradation() {
    return hosted().flatMap(HostedPlugin::degradation);
  }

  private Optional<HostedPlugin> hosted() {
    return running == null ? Optional.empty() : running.hosted();
  }
}
