package dev.pluginhost.project;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.Contributions;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.hooks.HookPipeline;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.permission.Permissions;
import dev.pluginhost.upstream.supervisor.ServerState;
import dev.pluginhost.upstream.supervisor.ServerStatus;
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
    now.nextRetry().ifPresent(at -> status.put("nextRetry", at.toString()));
    status.put("tools", tables.of(name).listed().size()).put("restarts", now.restarts());
    return Json.object().put("name", name).set("status", status);
  }

  /** Whether it is worth waiting for this server before the first list. */
  static boolean isStarting(CataloguedServer.View server) {
    return server.status().state() == ServerState.PENDING && server.offering().isEmpty();
  }
}
