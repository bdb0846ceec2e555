package dev.pluginhost.cli.adopt;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A translation under way. A key of the agent's entry that nothing takes keeps it from ending. */
final class Draft {
  final ObjectNode entry = Json.object();
  Optional<List<String>> onlyTools = Optional.empty();
  List<String> hiddenTools = List.of();
  boolean preapproved;

  private final JsonNode own;
  private final Placeholders placeholders;
  private final Set<String> taken = new HashSet<>();

  Draft(JsonNode own, Placeholders placeholders) {
    this.own = own;
    this.placeholders = placeholders;
  }

  JsonNode take(String key) {
    taken.add(key);
    return own.path(key);
  }

  /** Keys that change nothing about how the server runs. */
  void ignore(String... keys) {
    taken.addAll(List.of(keys));
  }

  /** Takes the program or the URL, with what goes with it. */
  void takeTarget(String urlKey, String headersKey, Placeholders inVariables)
      throws NotAdoptableException {
    String type = take("type").asText("stdio");
    if (!List.of("stdio", "http", "streamable-http", "sse").contains(type)) {
      throw new NotAdoptableException("the host has no transport \"" + type + "\"");
    }
    if (!take("enabled").asBoolean(true) || take("disabled").asBoolean()) {
      throw new NotAdoptableException("it is switched off");
    }
    if (own.has(urlKey)) {
      entry.put("type", "remote").put("url", text(urlKey));
      copyTexts(headersKey, "headers", placeholders);
      return;
    }
    ArrayNode command = entry.put("type", "local").putArray("command").add(text("command"));
    for (String argument : list("args").orElse(List.of())) {
      command.add(placeholders.translate(argument));
    }
    if (own.has("cwd")) {
      entry.put("cwd", text("cwd"));
    }
    copyTexts("env", "environment", inVariables);
  }

  void takeTimeout(String key, String phase, long millisPerUnit) {
    long millis = Math.round(take(key).asDouble() * millisPerUnit);
    if (millis > 0) {
      entry.withObjectProperty("timeout").put(phase, millis);
    }
  }

  Optional<List<String>> list(String key) throws NotAdoptableException {
    JsonNode items = take(key);
    if (items.isMissingNode() || items.isNull()) {
      return Optional.empty();
    }
    if (!items.isArray() || !items.valueStream().allMatch(JsonNode::isTextual)) {
      throw new NotAdoptableException("its \"" + key + "\" is not a list of strings");
    }
    return Optional.of(items.valueStream().map(JsonNode::asText).toList());
  }

  Translation finish() throws NotAdoptableException {
    List<String> unknown = new ArrayList<>();
    own.forEachEntry(
        (key, value) -> {
          boolean says = value.isContainerNode() ? !value.isEmpty() : !value.isNull();
          if (says && !taken.contains(key)) {
            unknown.add('"' + key + '"');
          }
        });
    if (!unknown.isEmpty()) {
      throw new NotAdoptableException(
          "the host cannot take over its " + String.join(", ", unknown));
    }
    return new Translation(entry, onlyTools, hiddenTools, preapproved);
  }

  private String text(String key) throws NotAdoptableException {
    if (!take(key).isTextual() || take(key).asText().isBlank()) {
      throw new NotAdoptableException("it has no \"" + key + "\" that is a string");
    }
    return placeholders.translate(take(key).asText());
  }

  private void copyTexts(String from, String to, Placeholders kind) throws NotAdoptableException {
    for (Map.Entry<String, JsonNode> field : take(from).properties()) {
      if (!field.getValue().isValueNode() || field.getValue().isNull()) {
        throw new NotAdoptableException(
            "its \"%s.%s\" is not a string".formatted(from, field.getKey()));
      }
      entry.withObjectProperty(to).put(field.getKey(), kind.translate(field.getValue().asText()));
    }
  }
}
