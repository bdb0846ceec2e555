package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.cli.edit.JsonText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The host's entry in a JSON object of MCP servers, which is under {@code key}.
 *
 * @param launch the keys that say what is run
 * @param defaults keys that are the user's to change
 */
record JsonServer(Path file, String key, ObjectNode launch, ObjectNode defaults)
    implements Addition {
  /** Field by field, so that what the user has added to the entry stays. */
  @Override
  public String addTo(String text) throws IOException {
    List<String> path = List.of(key, HostIdentity.NAME);
    JsonText json = JsonText.parse(text);
    if (json.at(path).isMissingNode()) {
      return json.put(path, launch.deepCopy().setAll(defaults)).text();
    }
    if (!json.at(path).has("command")) {
      throw new IOException(
          "\"%s.%s\" exists and has no \"command\"; remove it".formatted(key, HostIdentity.NAME));
    }
    for (Map.Entry<String, JsonNode> field : launch.properties()) {
      json = json.put(List.of(key, HostIdentity.NAME, field.getKey()), field.getValue());
    }
    return filled(json, path, defaults).text();
  }

  @Override
  public String removeFrom(String text) throws IOException {
    return JsonText.parse(text).prune(List.of(key, HostIdentity.NAME)).text();
  }

  private static JsonText filled(JsonText before, List<String> path, JsonNode wanted)
      throws IOException {
    if (before.at(path).isMissingNode()) {
      return before.put(path, wanted);
    }
    JsonText json = before;
    for (Map.Entry<String, JsonNode> field : wanted.properties()) {
      json =
          filled(
              json,
              ImmutableList.<String>builder().addAll(path).add(field.getKey()).build(),
              field.getValue());
    }
    return json;
  }
}
