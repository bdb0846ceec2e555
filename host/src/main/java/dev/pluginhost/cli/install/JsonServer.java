package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.platform.HostIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The host's entry in a JSON object of MCP servers, which is under {@code key}. */
record JsonServer(Path file, String key, ObjectNode entry) implements Addition {
  /** Field by field, so that what the user has added to the entry stays. */
  @Override
  public String addTo(String text) throws IOException {
    JsonText json = JsonText.parse(text);
    if (json.at(List.of(key, HostIdentity.NAME)).isMissingNode()) {
      return json.put(List.of(key, HostIdentity.NAME), entry).text();
    }
    if (!json.at(List.of(key, HostIdentity.NAME)).has("command")) {
      throw new IOException(
          "\"%s.%s\" exists and has no \"command\"; remove it".formatted(key, HostIdentity.NAME));
    }
    for (Map.Entry<String, JsonNode> field : entry.properties()) {
      json = json.put(List.of(key, HostIdentity.NAME, field.getKey()), field.getValue());
    }
    return json.text();
  }

  @Override
  public String removeFrom(String text) throws IOException {
    return JsonText.parse(text).remove(List.of(key, HostIdentity.NAME)).text();
  }
}
