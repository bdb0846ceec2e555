package dev.pluginhost.serve.bridge;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.BridgeConfig;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ScopeKind;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpError;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The servers of one running OpenCode, and the streams on which it is told how they are. */
final class BridgeScope {
  /** How long OpenCode's start waits for Java plugins. What a slower one adds arrives later. */
  private static final Duration PLUGIN_WAIT = Duration.ofSeconds(10);

  private final Project project;
  private final Reports reports;
  private final Set<EventStream> watchers = ConcurrentHashMap.newKeySet();
  private volatile BridgeConfig.Registration registration;
  private ObjectNode latest = Json.object();
  private long sequence;

  BridgeScope(
      Project.Factory projects, BridgeConfig.Registration first, Reports reports, Secrets secrets) {
    this.registration = first;
    this.reports = reports;
    Path directory = first.environment().directory();
    project =
        projects.open(ScopeKind.BRIDGE, directory, new BridgeConfig(() -> registration, secrets));
    project.subscribe(this::publish);
  }

  Project project() {
    return project;
  }

  void update(BridgeConfig.Registration next) {
    if (!next.environment().directory().equals(project.directory())) {
      throw HttpError.badRequest("A scope cannot move to another \"directory\"");
    }
    registration = next;
    project.reloadConfig();
  }

  CompletableFuture<ObjectNode> report() {
    return project
        .viewWhen(view -> !view.contributions().loading())
        .orTimeout(PLUGIN_WAIT.toMillis(), MILLISECONDS)
        .exceptionallyCompose(late -> project.view())
        .thenApply(view -> publish());
  }

  synchronized Cancellable watch(EventStream stream) {
    watchers.add(stream);
    if (sequence > 0) {
      stream.send(numbered());
    }
    return () -> watchers.remove(stream);
  }

  boolean isWatched() {
    return !watchers.isEmpty();
  }

  /** Tells the bridge that this is on purpose, so that it starts no host until it needs one. */
  CompletableFuture<Void> close() {
    for (EventStream stream : watchers) {
      stream.send(Json.object().put("stopped", true));
      stream.close();
    }
    return project.close();
  }

  private ObjectNode publish() {
    ObjectNode report;
    synchronized (this) {
      ObjectNode next =
          project.lastView().map(view -> reports.of(view, registration.servers())).orElse(latest);
      if (next.equals(latest)) {
        return numbered();
      }
      latest = next;
      sequence++;
      report = numbered();
    }
    // Outside the lock, since a failed write ends the stream and so the scope.
    watchers.forEach(stream -> stream.send(report));
    return report;
  }

  private ObjectNode numbered() {
    return Json.object().put("sequence", sequence).setAll(latest);
  }
}
