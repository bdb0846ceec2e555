package dev.pluginhost.project;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.Contributions;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.hooks.HookPipeline;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.permission.Permissions;
import dev.pluginhost.upstream.supervisor.ServerState;
import dev.pluginhost.upstream.supervisor.ServerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/**
 * A project at one moment.
 *
 * @param awaitingPlugins servers that cannot start until a plugin has loaded
 * @param settled whether the first list is worth giving: it is whole, or its time is up
 * @param overdue whether the time of the first list is up
 * @param problems warnings about the config, and why its latest edit was not applied
 */
public record ProjectView(
    SortedMap<String, CataloguedServer.View> servers,
    Tables tables,
    Permissions permissions,
    ProjectPlugins plugins,
    Contributions contributions,
    HookPipeline hooks,
    Set<String> awaitingPlugins,
    boolean settled,
    boolean overdue,
    ConfigProblems problems) {

  public CataloguedServer.View server(String name) {
    CataloguedServer.View server = servers.get(name);
    if (server == null) {
      throw ProjectException.noSuchServer(name);
    }
    return server;
  }

  /** One server as {@code GET /api/mcp} shows it. */
  public ObjectNode describe(String name) {
    ServerStatus now = server(name).status();
    ObjectNode status = Json.object().put("status", now.state().label());
    now.failure().ifPresent(failure -> status.put("error", failure.describe()));
    now.failure()
        .ifPresent(failure -> failure.exitCode().ifPresent(code -> status.put("exitCode", code)));
    now.lastFailure().ifPresent(failure -> status.put("lastError", failure.describe()));
    now.lastFailureAt().ifPresent(at -> status.put("lastErrorAt", at.toString()));
    now.nextRetry().ifPresent(at -> status.put("nextRetry", at.toString()));
    status.put("tools", tables.of(name).listed().size()).put("restarts", now.restarts());
    return Json.object().put("name", name).set("status", status);
  }

  /** In words, each way in which what runs is older than what has been saved. */
  public List<String> editsNotInService() {
    List<String> edits = new ArrayList<>();
    problems
        .rejectedEdit()
        .ifPresent(fault -> edits.add("The last good config still applies: " + fault));
    for (PluginStatus plugin : plugins.statuses()) {
      String old = "The old version of the plugin " + plugin.id() + " is still serving";
      if (plugin.state() == PluginStatus.State.ACTIVE && plugin.activity().isPresent()) {
        edits.add(old + ", since the new one has not finished loading");
      } else if (plugin.isOutdated()) {
        edits.add(old + ", since the new one did not load: " + plugin.error().orElseThrow());
      }
    }
    return edits;
  }

  /** Whether it is worth waiting for this server before the first list. */
  static boolean isStarting(CataloguedServer.View server) {
    return server.status().state() == ServerState.PENDING && server.offering().isEmpty();
  }
}
