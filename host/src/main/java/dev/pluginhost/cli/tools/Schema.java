package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a JSON Schema says of one value, with its references and alternatives looked through. */
final class Schema {
  private static final List<String> COMBINATIONS = List.of("anyOf", "oneOf", "allOf");

  private final JsonNode root;

  /** The schema itself and all that it refers to or combines, each once. */
  private final List<JsonNode> parts = new ArrayList<>();

  Schema(JsonNode root) {
    this(root, root);
  }

  private Schema(JsonNode root, JsonNode own) {
    this.root = root;
    collect(own, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  /** Empty if it allows any. */
  List<String> types() {
    Stream<String> declared =
        all("type")
            .flatMap(type -> type.isArray() ? type.valueStream() : Stream.of(type))
            .map(JsonNode::asText);
    List<String> types = declared.distinct().toList();
    return types.isEmpty() ? choices().stream().map(Schema::typeOf).distinct().toList() : types;
  }

  List<JsonNode> choices() {
    return Streams.concat(all("enum").flatMap(JsonNode::valueStream), all("const")).toList();
  }

  Map<String, Schema> properties() {
    Map<String, Schema> properties = new LinkedHashMap<>();
    all("properties")
        .forEach(
            declared ->
                declared.forEachEntry(
                    (name, schema) -> properties.putIfAbsent(name, new Schema(root, schema))));
    return properties;
  }

  Schema property(String name) {
    return Optional.ofNullable(properties().get(name))
        .orElseGet(() -> below("additionalProperties"));
  }

  /** Whether it lists its properties, and does not say that there may be others. */
  boolean listsAllProperties() {
    return !properties().isEmpty()
        && first("patternProperties").isEmpty()
        && all("additionalProperties").allMatch(more -> more.isBoolean() && !more.asBoolean());
  }

  List<String> required() {
    return all("required").flatMap(JsonNode::valueStream).map(JsonNode::asText).toList();
  }

  Schema items() {
    return below("items");
  }

  Optional<JsonNode> first(String keyword) {
    return all(keyword).findFirst();
  }

  /** Whether both stand for the same part of the document, as in a schema that holds itself. */
  @SuppressWarnings("ReferenceEquality") // Equal parts in two places are no loop.
  boolean sharesPropertiesWith(Schema other) {
    return all("properties").anyMatch(own -> other.all("properties").anyMatch(its -> its == own));
  }

  static String typeOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case NUMBER -> value.canConvertToExactIntegral() ? "integer" : "number";
      case BOOLEAN -> "boolean";
      case ARRAY -> "array";
      case OBJECT -> "object";
      case NULL -> "null";
      default -> "string";
    };
  }

  private Schema below(String keyword) {
    return new Schema(root, first(keyword).orElse(MissingNode.getInstance()));
  }

  private Stream<JsonNode> all(String keyword) {
    return parts.stream().filter(part -> part.has(keyword)).map(part -> part.path(keyword));
  }

  private void collect(JsonNode part, Set<JsonNode> seen) {
    if (!part.isObject() || !seen.add(part)) {
      return;
    }
    parts.add(part);
    String reference = part.path("$ref").asText();
    if (reference.equals("#") || reference.startsWith("#/")) {
      collect(root.at(reference.substring(1)), seen);
    }
    COMBINATIONS.forEach(keyword -> part.path(keyword).forEach(option -> collect(option, seen)));
  }
}
