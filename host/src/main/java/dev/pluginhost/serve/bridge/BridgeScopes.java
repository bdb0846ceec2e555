package dev.pluginhost.serve.bridge;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.BridgeConfig;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.project.Project;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.upstream.oauth.Logins;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.Logger;

/** The open bridge scopes. Each lasts while its OpenCode watches it. */
final class BridgeScopes implements ProjectRequests.Finder {
  private static final Logger log = MaskedLogger.of(BridgeScopes.class);

  /** The time that a bridge has to open its stream of reports. */
  static final Duration UNWATCHED = Duration.ofSeconds(30);

  private final Project.Factory projects;
  private final Logins logins;
  private final Secrets secrets;
  private final Scheduler scheduler;
  private final Lifecycle lifecycle;
  private final int limit;
  private final Map<String, BridgeScope> open = new LinkedHashMap<>();
  private boolean closesWithHost;
  private boolean stopping;

  @Inject
  BridgeScopes(
      Project.Factory projects,
      Logins logins,
      Secrets secrets,
      Scheduler scheduler,
      Settings hostSettings,
      Lifecycle lifecycle) {
    limit = hostSettings.count(Setting.MAX_PROJECTS);
    this.projects = projects;
    this.logins = logins;
    this.secrets = secrets;
    this.scheduler = scheduler;
    this.lifecycle = lifecycle;
  }

  /** Opens a scope or changes it, and reports on it once its plugins have loaded. */
  synchronized CompletableFuture<ObjectNode> register(
      String id, BridgeConfig.Registration registration) {
    if (stopping) {
      throw gone();
    }
    if (!closesWithHost) {
      // Later than the HTTP server's own entry, so that scopes close while it still answers.
      lifecycle.onClose(this::closeAll);
      closesWithHost = true;
    }
    BridgeScope scope = open.get(id);
    if (scope == null) {
      if (open.size() >= limit) {
        throw new HttpError(
            HttpStatus.SERVICE_UNAVAILABLE_503,
            "ServiceUnavailableError",
            "OpenCode has %d directories open, which is the limit maxProjects".formatted(limit));
      }
      log.info("OpenCode has opened {}", registration.environment().directory());
      scope = new BridgeScope(projects, registration, new Reports(logins), secrets);
      open.put(id, scope);
      scheduler.schedule(UNWATCHED, () -> closeIfUnwatched(id));
    } else {
      scope.update(registration);
    }
    return scope.report();
  }

  /**
   * Answers {@code call} with a stream of reports. When the last such stream ends, so does the
   * scope.
   */
  synchronized void watch(String id, HttpCall call) {
    Cancellable watch = named(id).watch(call.openEvents(scheduler));
    call.whenOver(
        () -> {
          watch.cancel();
          closeIfUnwatched(id);
        });
  }

  synchronized CompletableFuture<Void> close(String id) {
    BridgeScope scope = open.remove(id);
    if (scope == null) {
      return completedFuture(null);
    }
    log.info("OpenCode has left {}", scope.project().directory());
    return scope.close();
  }

  /** By scope, oldest first. */
  synchronized Map<String, Path> directories() {
    return ImmutableMap.copyOf(Maps.transformValues(open, scope -> scope.project().directory()));
  }

  @Override
  public Optional<Project> find(HttpCall call) {
    return call.pathParameter("scope").or(() -> call.query("scope")).map(id -> named(id).project());
  }

  private synchronized BridgeScope named(String id) {
    return Optional.ofNullable(open.get(id)).orElseThrow(BridgeScopes::gone);
  }

  private synchronized void closeIfUnwatched(String id) {
    BridgeScope scope = open.get(id);
    if (scope != null && !scope.isWatched()) {
      Futures.whenDone(close(id), () -> {});
    }
  }

  private void closeAll() {
    List<CompletableFuture<Void>> closing;
    synchronized (this) {
      stopping = true;
      closing = List.copyOf(open.keySet()).stream().map(this::close).toList();
    }
    closing.forEach(CompletableFuture::join);
  }

  /** Not 404, which tells an MCP client that its session has ended. */
  private static HttpError gone() {
    return new HttpError(HttpStatus.GONE_410, "ScopeClosedError", "This bridge scope is not open");
  }
}
