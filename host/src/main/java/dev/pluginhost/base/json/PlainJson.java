package dev.pluginhost.base.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Between JSON trees and the plain values of plugins. Jackson's data binding is kept away from
 * them, since its caches would hold on to a plugin's classes after a reload.
 */
public final class PlainJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Class<?> SHUFFLED_MAP = Map.of(1, 1, 2, 2).getClass();

  private PlainJson() {}

  /** Throws {@link IllegalArgumentException} for what JSON cannot hold. */
  public static ObjectNode object(Map<?, ?> fields) {
    return object(fields, 0);
  }

  /** Throws {@link IllegalArgumentException} for what JSON cannot hold. */
  public static JsonNode tree(@Nullable Object value) {
    return tree(value, 0);
  }

  /** An object as plain, mutable values. */
  public static Map<String, @Nullable Object> toMap(ObjectNode object) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    object.forEachEntry((key, value) -> fields.put(key, plain(value)));
    return fields;
  }

  private static @Nullable Object plain(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> toMap((ObjectNode) value);
      case ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        value.forEach(item -> items.add(plain(item)));
        yield items;
      }
      case NUMBER -> value.isIntegralNumber() ? value.numberValue() : value.decimalValue();
      case BOOLEAN -> value.booleanValue();
      case STRING, BINARY, POJO -> value.asText();
      case NULL, MISSING -> null;
    };
  }

  private static JsonNode tree(@Nullable Object value, int depth) {
    if (depth >= Json.MAX_DEPTH && (value instanceof Map || value instanceof Collection)) {
      throw new IllegalArgumentException(
          "a value contains itself or is nested more than " + Json.MAX_DEPTH + " deep");
    }
    if (value == null) {
      return NODES.nullNode();
    }
    if (value instanceof CharSequence text) {
      return NODES.textNode(text.toString());
    }
    if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    }
    if (value instanceof Number number) {
      return number(number);
    }
    if (value instanceof JsonNode node) {
      return node.deepCopy();
    }
    if (value instanceof Map<?, ?> fields) {
      return object(fields, depth);
    }
    if (value instanceof Collection<?> items) {
      ArrayNode array = Json.array();
      items.forEach(item -> array.add(tree(item, depth + 1)));
      return array;
    }
    throw new IllegalArgumentException(
        "a %s is not a JSON value; use a Map, List, String, Number, Boolean or null"
            .formatted(value.getClass().getTypeName()));
  }

  private static ObjectNode object(Map<?, ?> fields, int depth) {
    ObjectNode object = Json.object();
    inStableOrder(fields)
        .forEach((key, value) -> object.set(String.valueOf(key), tree(value, depth + 1)));
    return object;
  }

  /** The order of a {@code Map.of} differs from run to run, which a tool list must not show. */
  private static Map<?, ?> inStableOrder(Map<?, ?> fields) {
    if (!SHUFFLED_MAP.isInstance(fields)) {
      return fields;
    }
    Map<String, @Nullable Object> sorted = new TreeMap<>();
    fields.forEach((key, value) -> sorted.put(String.valueOf(key), value));
    return sorted;
  }

  /** The node that parsing the number's text would give, so that equal values compare equal. */
  private static JsonNode number(Number number) {
    if (number instanceof BigDecimal decimal) {
      return NODES.numberNode(decimal);
    }
    BigDecimal exact;
    try {
      exact = new BigDecimal(number.toString());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(number + " is not a JSON number", e);
    }
    if (number instanceof Double || number instanceof Float || exact.scale() != 0) {
      return NODES.numberNode(exact);
    }
    BigInteger whole = exact.toBigInteger();
    if (whole.bitLength() < Integer.SIZE) {
      return NODES.numberNode(whole.intValue());
    }
    return whole.bitLength() < Long.SIZE
        ? NODES.numberNode(whole.longValue())
        : NODES.numberNode(whole);
  }
}
