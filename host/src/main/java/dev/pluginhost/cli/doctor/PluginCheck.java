package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.client.HostClient;
import java.io.IOException;
import java.util.List;

/** Waits for every plugin to load. */
final class PluginCheck {
  private PluginCheck() {}

  static List<Finding> of(HostClient host) throws IOException {
    return host.get("/api/plugin?wait=true")
        .path("data")
        .valueStream()
        .map(PluginCheck::state)
        .toList();
  }

  private static Finding state(JsonNode plugin) {
    JsonNode state = plugin.path("state");
    if (!state.has("error")) {
      return Finding.ok(subjectOf(plugin), state.path("status").asText());
    }
    String outdated =
        state.path("outdated").asBoolean()
            ? "its old version is still serving, since the new one did not load: "
            : "";
    return Finding.fault(
        subjectOf(plugin),
        outdated + state.path("error").asText(),
        "Correct, update or remove " + sourceOf(plugin) + "; the change applies at once.");
  }

  static String subjectOf(JsonNode plugin) {
    return "plugin " + plugin.path("id").asText();
  }

  static String sourceOf(JsonNode plugin) {
    return plugin.at("/source/path").asText(plugin.at("/source/target").asText());
  }
}
