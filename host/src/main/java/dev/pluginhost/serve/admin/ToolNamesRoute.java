package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What each server and plugin calls its tools, the denied ones too, for checking the rules. */
final class ToolNamesRoute implements HttpRoute.Group {
  private final ProjectRequests projects;

  @Inject
  ToolNamesRoute(ProjectRequests projects) {
    this.projects = projects;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(HttpRoute.of("GET", "/api/tool-names", projects.handler(ToolNamesRoute::names)));
  }

  private static CompletableFuture<?> names(HttpCall call, Project project) {
    return project.view().thenAccept(view -> Located.respond(call, project, namesIn(view)));
  }

  /** A server whose tools are not known has {@code null}. */
  private static ObjectNode namesIn(ProjectView view) {
    ObjectNode names = Json.object();
    ObjectNode servers = names.putObject("servers");
    for (CataloguedServer.View server : view.servers().values()) {
      if (server.offering().isPresent() && server.status().state().listsTools()) {
        ArrayNode tools = servers.putArray(server.name());
        server.routes().forEach(route -> tools.add(route.id().name()));
      } else {
        servers.putNull(server.name());
      }
    }
    ObjectNode plugins = names.putObject("plugins");
    for (PluginStatus plugin : view.plugins().statuses()) {
      plugin.tools().forEach(plugins.withArrayProperty(plugin.id())::add);
    }
    return names;
  }
}
