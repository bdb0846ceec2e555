package dev.pluginhost.serve.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.CallReport;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.serve.activity.Availability;
import dev.pluginhost.serve.activity.CallTotals;
import dev.pluginhost.serve.activity.ScopeActivity;
import dev.pluginhost.upstream.supervisor.ServerStatus;
import java.util.List;
import java.util.Optional;

/** All that the page shows, in the shapes of its {@code types.js}. Times are in milliseconds. */
final class Overview {
  private final Activity activity;

  Overview(Activity activity) {
    this.activity = activity;
  }

  ArrayNode scopes() {
    ArrayNode all = Json.array();
    for (ScopeActivity scope : activity.scopes()) {
      scope
          .project()
          .lastView()
          .map(view -> describe(scope, view))
          .or(() -> scope.project().whyUnserved().map(reason -> unserved(scope, reason)))
          .ifPresent(all::add);
    }
    return all;
  }

  static ObjectNode identify(ScopeActivity scope) {
    return Json.object()
        .put("id", Scope.idOf(scope))
        .put("kind", scope.kind())
        .put("directory", scope.project().directory().toString());
  }

  private static ObjectNode unserved(ScopeActivity scope, String reason) {
    ObjectNode json = identify(scope).put("toolsDigest", "");
    json.putArray("problems").add(reason);
    List.of("servers", "plugins", "recent").forEach(json::putArray);
    return json;
  }

  private static ObjectNode describe(ScopeActivity scope, ProjectView view) {
    Project project = scope.project();
    ScopeActivity.Snapshot seen = scope.snapshot();
    ObjectNode json = identify(scope).put("toolsDigest", view.tables().all().digest());
    ArrayNode problems = json.putArray("problems");
    view.problems().rejectedEdit().ifPresent(problems::add);
    view.problems().warnings().forEach(problems::add);

    ArrayNode servers = json.putArray("servers");
    seen.servers()
        .forEach(
            (name, record) ->
                Optional.ofNullable(view.servers().get(name))
                    .ifPresent(server -> servers.add(describe(server, record, project, view))));

    ArrayNode plugins = json.putArray("plugins");
    for (PluginStatus plugin : view.plugins().statuses()) {
      Optional.ofNullable(seen.plugins().get(plugin.id()))
          .ifPresent(
              totals -> plugins.add(plugin.toJson().<ObjectNode>set("calls", describe(totals))));
    }

    // Switching the setting off also hides what was recorded before.
    boolean withArguments = project.settings().flag(Setting.RECORD_ARGUMENTS);
    ArrayNode recent = json.putArray("recent");
    seen.recent().forEach(call -> recent.add(describe(call, withArguments)));
    return json;
  }

  private static ObjectNode describe(
      CataloguedServer.View server,
      ScopeActivity.Server record,
      Project project,
      ProjectView view) {
    ServerStatus status = server.status();
    ObjectNode json =
        Json.object()
            .put("name", server.name())
            .put("state", status.state().label())
            .put("tools", view.tables().of(server.name()).listed().size())
            .put("restarts", status.restarts());
    status.failure().ifPresent(failure -> json.put("error", failure.cause()));
    status.lastFailure().ifPresent(failure -> json.put("lastError", failure.describe()));
    status.lastFailureAt().ifPresent(at -> json.put("lastErrorAt", at.toEpochMilli()));
    if (server.server().isDisconnected()) {
      json.put("disconnected", true);
      project.whyDisconnectIsNotKept(server.name()).ifPresent(why -> json.put("notKept", why));
    }
    status.nextRetry().ifPresent(at -> json.put("nextRetry", at.toEpochMilli()));
    server.server().output().forEach(json.putArray("output")::add);
    ArrayNode timeline = json.putArray("timeline");
    for (Availability.Change change : record.availability().changes()) {
      timeline
          .addObject()
          .put("at", change.at().toEpochMilli())
          .put("state", change.state().label());
    }
    return json.set("calls", describe(record.calls()));
  }

  private static ObjectNode describe(CallTotals totals) {
    ObjectNode json =
        Json.object()
            .put("total", totals.latency().count())
            .put("median", totals.latency().quantileSeconds(0.5) * 1000)
            .put("p95", totals.latency().quantileSeconds(0.95) * 1000);
    ObjectNode outcomes = json.putObject("outcomes");
    for (CallReport.Outcome outcome : CallReport.Outcome.values()) {
      if (totals.count(outcome) > 0) {
        outcomes.put(CallTotals.label(outcome), totals.count(outcome));
      }
    }
    return json;
  }

  private static ObjectNode describe(ScopeActivity.RecentCall call, boolean withArguments) {
    ObjectNode json =
        Json.object()
            .put("number", call.number())
            .put("ended", call.ended().toEpochMilli())
            .put("tool", call.tool().openCodeName())
            .put("outcome", CallTotals.label(call.outcome()))
            .put("duration", call.duration().toNanos() / 1e6);
    call.arguments().filter(text -> withArguments).ifPresent(text -> json.put("arguments", text));
    return json;
  }
}
