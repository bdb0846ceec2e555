package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.List;

/**
 * What is remembered of a plugin that has loaded. It holds no server entries and no options, since
 * those may be secret.
 *
 * @param fingerprint of the version that loaded
 * @param tools as they were listed, after definition hooks
 * @param guards whether it had a before-hook
 * @param editsDefinitions whether it had a definition hook
 * @param parts as {@link HostedPlugin#parts} named them
 * @param notes as {@link HostedPlugin#notes} gave them
 */
record SavedPlugin(
    String fingerprint,
    List<ObjectNode> tools,
    List<ObjectNode> prompts,
    boolean guards,
    boolean editsDefinitions,
    List<String> parts,
    JsonNode notes) {

  /** Only what is needed to miss a guard that does not load. */
  static SavedPlugin guard(String fingerprint, List<String> parts) {
    return new SavedPlugin(
        fingerprint, List.of(), List.of(), true, false, parts, MissingNode.getInstance());
  }

  static SavedPlugin fromJson(JsonNode json) {
    return new SavedPlugin(
        json.path("fingerprint").asText(),
        definitions(json.path("tools")),
        definitions(json.path("prompts")),
        json.path("guards").asBoolean(),
        json.path("editsDefinitions").asBoolean(),
        json.path("parts").valueStream().map(JsonNode::asText).toList(),
        json.path("notes"));
  }

  boolean isVersion(String other) {
    return fingerprint.equals(other);
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object().put("fingerprint", fingerprint);
    json.putArray("tools").addAll(tools);
    json.putArray("prompts").addAll(prompts);
    parts.forEach(json.putArray("parts")::add);
    if (!notes.isMissingNode()) {
      json.set("notes", notes);
    }
    return json.put("guards", guards).put("editsDefinitions", editsDefinitions);
  }

  private static List<ObjectNode> definitions(JsonNode array) {
    return array
        .valueStream()
        .filter(definition -> definition.path("name").isTextual())
        .map(ObjectNode.class::cast)
        .toList();
  }
}
