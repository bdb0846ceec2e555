package dev.pluginhost.project;

import com.google.common.collect.Sets;
import dev.pluginhost.api.Event;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.project.catalogue.CataloguedServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells a project's plugins what changed between two views. */
final class ProjectEvents {
  private ProjectEvents() {}

  static void publish(Map<String, CataloguedServer.View> before, ProjectView after) {
    ProjectPlugins plugins = after.plugins();
    for (CataloguedServer.View server : after.servers().values()) {
      CataloguedServer.View old = before.get(server.name());
      if (old == null || old.status().state() != server.status().state()) {
        Map<String, String> status = new LinkedHashMap<>();
        status.put("status", server.status().state().label());
        server.status().failure().ifPresent(failure -> status.put("error", failure.describe()));
        plugins.publish(
            new Event("mcp.status.changed", Map.of("name", server.name(), "status", status)));
      }
      if (!server.routes().equals(old == null ? List.of() : old.routes())) {
        plugins.publish(new Event("mcp.tools.changed", Map.of("name", server.name())));
      }
    }
    for (String removed : Sets.difference(before.keySet(), after.servers().keySet())) {
      plugins.publish(new Event("mcp.status.changed", Map.of("name", removed)));
    }
  }
}
