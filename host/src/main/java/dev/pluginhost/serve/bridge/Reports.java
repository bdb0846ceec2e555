package dev.pluginhost.serve.bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Launch;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.upstream.oauth.Authorizer;
import dev.pluginhost.upstream.oauth.Logins;
import dev.pluginhost.upstream.supervisor.ServerStatus;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashSet;
import java.util.Set;

/** Describes a scope to its bridge. */
record Reports(Logins logins) {
  /** {@code registered} holds the entries that came from OpenCode. */
  ObjectNode of(ProjectView view, ObjectNode registered) {
    Set<String> fromPlugins = new HashSet<>();
    view.contributions()
        .servers()
        .forEach(plugin -> plugin.entries().fieldNames().forEachRemaining(fromPlugins::add));
    ObjectNode report = Json.object().put("pluginTools", view.contributions().tools().size());
    ArrayNode servers = report.putArray("servers");
    for (CataloguedServer.View server : view.servers().values()) {
      ServerStatus status = server.status();
      JsonNode entry = registered.path(server.name());
      ObjectNode item =
          servers
              .addObject()
              .put("name", server.name())
              .put("status", status.state().label())
              .put("tools", server.routes().size())
              .put("known", server.offering().isPresent())
              .put(
                  "fromPlugin",
                  entry.isMissingNode()
                      && fromPlugins.contains(server.name())
                      && status.state().listsTools())
              .put("declined", entry.isObject() && isBetterLeftToOpenCode(server));
      status.failure().ifPresent(failure -> item.put("error", Text.oneLine(failure.describe())));
    }
    return report;
  }

  static boolean hasLogin(Logins logins, JsonNode url) {
    try {
      return logins.has(new URI(url.asText().strip()));
    } catch (URISyntaxException notLoggedInTo) {
      return false;
    }
  }

  private boolean isBetterLeftToOpenCode(CataloguedServer.View server) {
    ServerStatus status = server.status();
    return switch (status.state()) {
      case FAILED -> true;
      // With a cause it is the entry that leads to this host; without, it was switched off.
      case DISABLED -> status.failure().isPresent();
      case NEEDS_AUTH ->
          server
              .server()
              .snapshot()
              .launch()
              .map(Launch::endpoint)
              .filter(this::lacksLogin)
              .isPresent();
      case PENDING, CONNECTED, DEGRADED, IDLE -> false;
    };
  }

  private boolean lacksLogin(Endpoint endpoint) {
    return endpoint instanceof Endpoint.Remote remote
        && Authorizer.usesOAuth(remote)
        && !logins.has(remote.url());
  }
}
