package dev.pluginhost.cli.tools;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A tool's arguments as a person reads them, under the keys that {@code call} takes. */
final class SchemaText {
  /** Definitions that refer to each other can spell out to any length. */
  private static final int MAX_FIELDS = 500;

  private static final List<String> BOUNDS =
      List.of("default", "format", "pattern", "minimum", "maximum", "minItems", "maxItems");

  /** Zod gives every integer the largest safe one of JavaScript as its bounds. */
  private static final String NO_BOUND = "9007199254740991";

  private final List<String> lines = new ArrayList<>();
  private int fields;

  private SchemaText() {}

  static List<String> of(Schema schema) {
    SchemaText text = new SchemaText();
    text.addFields("", schema, List.of());
    if (text.fields > MAX_FIELDS) {
      text.lines.add("  There are more than %d fields; --json shows all".formatted(MAX_FIELDS));
    }
    return text.lines;
  }

  private void addFields(String prefix, Schema object, List<Schema> around) {
    if (around.stream().anyMatch(object::sharesPropertiesWith)) {
      return;
    }
    List<Schema> inside = ImmutableList.<Schema>builder().addAll(around).add(object).build();
    for (Map.Entry<String, Schema> field : object.properties().entrySet()) {
      if (++fields > MAX_FIELDS) {
        return;
      }
      String key = prefix + field.getKey();
      Schema schema = field.getValue();
      lines.add("  " + key + ": " + facts(schema, object.required().contains(field.getKey())));
      schema
          .first("description")
          .ifPresent(
              text -> text.asText().strip().lines().forEach(line -> lines.add("      " + line)));
      addFields(key + ".", schema, inside);
      addFields(key + "[].", schema.items(), inside);
    }
  }

  private static String facts(Schema schema, boolean required) {
    List<String> facts = new ArrayList<>();
    String items = kindOf(schema.items());
    facts.add(
        schema.types().contains("array") && !items.equals("any")
            ? kindOf(schema).replace("array", "array of " + items)
            : kindOf(schema));
    if (required) {
      facts.add("required");
    }
    for (String name : BOUNDS) {
      schema
          .first(name)
          .filter(value -> !value.asText().endsWith(NO_BOUND))
          .ifPresent(value -> facts.add(name + " " + value));
    }
    return String.join(", ", facts);
  }

  private static String kindOf(Schema schema) {
    if (!schema.choices().isEmpty()) {
      return schema.choices().stream().map(JsonNode::toString).collect(joining(" | "));
    }
    return schema.types().isEmpty() ? "any" : String.join(" or ", schema.types());
  }
}
