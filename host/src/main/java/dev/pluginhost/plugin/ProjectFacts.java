package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.Event;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.config.PluginConfig;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** What plugins may read of their project, kept current for any thread. */
final class ProjectFacts {
  private final Map<String, JsonNode> servers = new ConcurrentHashMap<>();
  private volatile PluginConfig config;

  ProjectFacts(PluginConfig config) {
    this.config = config;
  }

  PluginConfig config() {
    return config;
  }

  ObjectNode servers() {
    return Json.object().setAll(new TreeMap<>(servers));
  }

  void update(PluginConfig config) {
    this.config = config;
  }

  /** An event without a status says that the server is gone. */
  void note(Event event) {
    if (event.type().equals("mcp.status.changed")
        && event.data().get("name") instanceof String name) {
      Object status = event.data().get("status");
      if (status == null) {
        servers.remove(name);
      } else {
        servers.put(name, PlainJson.tree(status));
      }
    }
  }
}
