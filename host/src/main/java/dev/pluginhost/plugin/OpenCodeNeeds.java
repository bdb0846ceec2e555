package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import java.util.List;
import java.util.Optional;

/**
 * The mark on a tool that has asked for what only OpenCode can do. It is part of the definition, so
 * it is saved with that.
 */
public final class OpenCodeNeeds {
  private static final String KEY = "dev.pluginhost/needsOpenCode";

  private OpenCodeNeeds() {}

  /** A copy of the definition, with the array of what it has asked for. */
  public static ObjectNode marked(JsonNode tool, JsonNode needs) {
    ObjectNode marked = tool.deepCopy();
    marked.withObjectProperty("_meta").set(KEY, needs);
    return marked;
  }

  static List<String> of(ObjectNode tool) {
    return tool.path("_meta").path(KEY).valueStream().map(JsonNode::asText).toList();
  }

  /** As agents are to see it, if at all. A model reads the description, and not the mark. */
  static Optional<ObjectNode> listed(ObjectNode tool, Settings settings) {
    List<String> needs = of(tool);
    if (needs.isEmpty()) {
      return Optional.of(tool);
    }
    if (settings.choice(Setting.OPEN_CODE_ONLY_TOOLS).equals("hide")) {
      return Optional.empty();
    }
    String description =
        "[Needs OpenCode: an earlier call failed here for lack of %s.] %s"
            .formatted(String.join(", ", needs), tool.path("description").asText());
    return Optional.of(
        Json.object().<ObjectNode>setAll(tool).put("description", description.strip()));
  }
}
