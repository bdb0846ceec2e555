package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Suggestions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Arguments as they were typed: a JSON object, {@code key=value} pairs, or the one after the other.
 */
public final class Arguments {
  public static final String LABEL = "ARGUMENT";
  public static final String HELP =
      "key=value, or key:=JSON. The first may be a whole JSON object; - reads one from standard input.";

  private static final Pattern PAIR = Pattern.compile("(?s)([^=\\s{\\[\"][^=]*?)(:?=)(.*)");

  /**
   * @param isJson whether the value is JSON whatever the schema says
   */
  private record Pair(String key, String value, boolean isJson) {}

  private final ObjectNode whole;
  private final List<Pair> pairs;

  private Arguments(ObjectNode whole, List<Pair> pairs) {
    this.whole = whole;
    this.pairs = pairs;
  }

  /** Fails on what no schema could make sense of, before anything has been started. */
  public static Arguments parse(List<String> words) {
    ObjectNode whole = Json.object();
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      Matcher pair = PAIR.matcher(word);
      if (pair.matches()) {
        pairs.add(new Pair(pair.group(1), pair.group(3), pair.group(2).equals(":=")));
      } else if (i == 0 && (word.equals("-") || word.strip().matches("(?s)[{\\[].*"))) {
        whole = object(word);
      } else {
        throw wrong(
            "\"%s\" is not key=value, nor a JSON object that comes first. Quote a value that has spaces"
                .formatted(word));
      }
    }
    return new Arguments(whole, pairs);
  }

  boolean hasPairs() {
    return !pairs.isEmpty();
  }

  /** Without a schema, a value is JSON if it reads as JSON, and otherwise text. */
  public ObjectNode untyped() {
    return typedBy(MissingNode.getInstance());
  }

  /** Each value has the type that the schema gives its key, so that a text "007" stays text. */
  public ObjectNode typedBy(JsonNode schema) {
    ObjectNode typed = Json.object();
    pairs.forEach(pair -> put(typed, new Schema(schema), pair.key(), pair));
    return overlay(whole.deepCopy(), typed);
  }

  private static void put(ObjectNode target, Schema schema, String key, Pair pair) {
    int dot = key.indexOf('.');
    boolean nested = dot > 0 && !schema.properties().containsKey(key);
    String name = nested ? key.substring(0, dot) : key;
    if (schema.listsAllProperties() && !schema.properties().containsKey(name)) {
      throw wrong(
          "There is no argument \"%s\"%s"
              .formatted(pair.key(), Suggestions.among(name, schema.properties().keySet())));
    }
    Schema own = schema.property(name);
    JsonNode earlier = target.get(name);
    if (nested && (earlier == null || earlier.isObject())) {
      put(target.withObjectProperty(name), own, key.substring(dot + 1), pair);
      return;
    }
    JsonNode value = pair.isJson() ? json(pair) : convert(pair, own, true);
    if (earlier == null) {
      target.set(name, value);
    } else if (!nested && earlier instanceof ArrayNode list && value instanceof ArrayNode more) {
      list.addAll(more);
    } else {
      throw wrong("The argument \"%s\" is given twice".formatted(pair.key()));
    }
  }

  private static JsonNode convert(Pair pair, Schema schema, boolean mayBeItem) {
    List<String> types = schema.types();
    JsonNode parsed = jsonOrMissing(pair.value());
    String type = Schema.typeOf(parsed);
    boolean fits =
        types.isEmpty()
            || (types.contains(type) && !(parsed.isNull() && types.contains("string")))
            || (parsed.isNumber() && types.contains("number"));
    if (fits && !type.equals("string")) {
      return parsed;
    }
    if (types.isEmpty() || types.contains("string")) {
      return TextNode.valueOf(pair.value());
    }
    if (mayBeItem && types.contains("array") && !pair.value().startsWith("[")) {
      return Json.array().add(convert(pair, schema.items(), false));
    }
    throw wrong(
        "The argument \"%s\" must be %s"
            .formatted(
                pair.key(), String.join(" or ", types.stream().map(Arguments::inWords).toList())));
  }

  private static String inWords(String type) {
    return switch (type) {
      case "boolean" -> "true or false";
      case "integer" -> "a whole number";
      case "number" -> "a number";
      case "array", "object" -> "a JSON " + type;
      default -> type;
    };
  }

  private static ObjectNode overlay(ObjectNode base, ObjectNode later) {
    later.forEachEntry(
        (key, value) ->
            base.set(
                key,
                base.get(key) instanceof ObjectNode inner && value instanceof ObjectNode more
                    ? overlay(inner, more)
                    : value));
    return base;
  }

  private static JsonNode jsonOrMissing(String text) {
    try {
      return Json.parse(text);
    } catch (IOException plainText) {
      return MissingNode.getInstance();
    }
  }

  private static JsonNode json(Pair pair) {
    try {
      JsonNode value = Json.parse(pair.value());
      if (value.isMissingNode()) {
        throw wrong("The argument \"%s\" has no value".formatted(pair.key()));
      }
      return value;
    } catch (IOException e) {
      throw wrong("The argument \"%s\" is not JSON: %s".formatted(pair.key(), located(e)));
    }
  }

  private static ObjectNode object(String word) {
    try {
      if ((word.equals("-") ? Json.parse(System.in.readAllBytes()) : Json.parse(word))
          instanceof ObjectNode object) {
        return object;
      }
      throw wrong("The arguments must be a JSON object");
    } catch (IOException e) {
      throw wrong(
          "The arguments are not JSON: %s. They can also be written as key=value"
              .formatted(located(e)));
    }
  }

  private static String located(IOException failure) {
    return failure instanceof JsonProcessingException json && json.getLocation() != null
        ? "%s (line %d, column %d)"
            .formatted(
                Json.reason(json), json.getLocation().getLineNr(), json.getLocation().getColumnNr())
        : Json.reason(failure);
  }

  private static CommandException wrong(String message) {
    return new CommandException(CommandException.USAGE, message);
  }
}
