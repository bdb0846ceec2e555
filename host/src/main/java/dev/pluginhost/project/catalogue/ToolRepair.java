package dev.pluginhost.project.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes a tool definition one that agents accept, since most refuse a whole list for one bad tool.
 * A valid definition passes untouched, unknown fields included.
 */
final class ToolRepair {
  private static final List<String> HINTS =
      List.of("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint");

  private final ObjectNode tool;
  private final Set<String> repairs = new LinkedHashSet<>();

  private ToolRepair(ObjectNode tool) {
    this.tool = tool.deepCopy();
  }

  /**
   * The definition to list, or nothing if it must be withheld. Either kind of change is reported.
   */
  static Optional<ObjectNode> of(JsonNode definition, Consumer<String> warn) {
    String name = definition.path("name").textValue();
    if (!(definition instanceof ObjectNode tool) || name == null || name.isEmpty()) {
      warn.accept("a tool without a name is withheld");
      return Optional.empty();
    }
    ToolRepair repair = new ToolRepair(tool);
    if (!repair.inputSchema()) {
      warn.accept("tool \"" + name + "\" is withheld: its inputSchema does not describe an object");
      return Optional.empty();
    }
    repair.outputSchema();
    repair.optionalFields();
    if (repair.repairs.isEmpty()) {
      return Optional.of(tool);
    }
    warn.accept("tool \"" + name + "\" was repaired: " + String.join(", ", repair.repairs));
    return Optional.of(repair.tool);
  }

  private boolean inputSchema() {
    if (!tool.path("inputSchema").isObject()) {
      repairs.add("inputSchema was not an object");
      tool.set("inputSchema", parsedOrEmpty(tool.path("inputSchema").asText()));
    }
    ObjectNode schema = (ObjectNode) tool.path("inputSchema");
    JsonNode type = schema.path("type");
    if (!type.asText().equals("object")) {
      if (type.isTextual()
          || (type.isArray()
              && type.valueStream().noneMatch(one -> one.asText().equals("object")))) {
        return false;
      }
      repairs.add("inputSchema lacked \"type\": \"object\"");
      schema.put("type", "object");
    }
    mend(schema);
    return true;
  }

  /** It is optional, and a mended one might refuse results that the server means to be valid. */
  private void outputSchema() {
    if (tool.has("outputSchema")) {
      ToolRepair trial = new ToolRepair(Json.object());
      if (tool.path("outputSchema") instanceof ObjectNode schema) {
        trial.mend(schema.deepCopy());
      }
      removeUnless(
          tool,
          "outputSchema",
          schema -> schema.path("type").asText().equals("object") && trial.repairs.isEmpty());
    }
  }

  private void mend(ObjectNode schema) {
    removeUnless(schema, "properties", JsonNode::isObject);
    removeUnless(
        schema,
        "required",
        names -> names.isArray() && names.valueStream().allMatch(JsonNode::isTextual));
    for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
      if (!property.getValue().isObject()) {
        repairs.add("the schema of \"" + property.getKey() + "\" was not an object");
        property.setValue(Json.object());
      }
    }
    removeDanglingReferences(schema, schema);
  }

  private void removeDanglingReferences(JsonNode part, ObjectNode root) {
    if (part instanceof ObjectNode object && object.path("$ref").isTextual()) {
      removeUnless(object, "$ref", reference -> resolves(reference.asText(), root));
    }
    // Beneath an "$id", pointers start from there, and this check cannot judge them.
    part.valueStream()
        .filter(child -> !child.path("$id").isTextual())
        .forEach(child -> removeDanglingReferences(child, root));
  }

  private static boolean resolves(String reference, ObjectNode root) {
    try {
      return !reference.startsWith("#/")
          || !root.at(URLDecoder.decode(reference.substring(1).replace("+", "%2B"), UTF_8))
              .isMissingNode();
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  private void optionalFields() {
    removeUnless(tool, "description", JsonNode::isTextual);
    removeUnless(tool, "title", JsonNode::isTextual);
    removeUnless(
        tool,
        "icons",
        icons ->
            icons.isArray() && icons.valueStream().allMatch(icon -> icon.path("src").isTextual()));
    Stream.of("annotations", "execution", "_meta")
        .forEach(key -> removeUnless(tool, key, JsonNode::isObject));
    if (tool.path("annotations") instanceof ObjectNode annotations) {
      removeUnless(annotations, "title", JsonNode::isTextual);
      HINTS.forEach(hint -> removeUnless(annotations, hint, JsonNode::isBoolean));
    }
  }

  private void removeUnless(ObjectNode parent, String key, Predicate<JsonNode> valid) {
    if (parent.has(key) && !valid.test(parent.path(key))) {
      parent.remove(key);
      repairs.add("an invalid \"" + key + "\" was left out");
    }
  }

  private static ObjectNode parsedOrEmpty(String json) {
    try {
      return Json.parse(json) instanceof ObjectNode schema
          ? schema
          : Json.object().put("type", "object");
    } catch (IOException notJson) {
      return Json.object().put("type", "object");
    }
  }
}
