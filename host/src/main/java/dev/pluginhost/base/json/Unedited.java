package dev.pluginhost.base.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Gives back what a hook's language took from a value that the hook did not edit: the digits and
 * spelling of numbers, and the order of keys.
 */
public final class Unedited {
  private static final double LARGEST_SAFE_INTEGER = (1L << 53) - 1;

  /** Numbers that the hook cannot tell apart give equal nodes. */
  private final UnaryOperator<JsonNode> asSeen;

  /** What was sent, by what the hook saw of it, to know again a value that the hook has moved. */
  private final Supplier<SetMultimap<JsonNode, JsonNode>> originals;

  private Unedited(JsonNode sent, UnaryOperator<JsonNode> asSeen) {
    this.asSeen = asSeen;
    this.originals = Suppliers.memoize(() -> index(sent, HashMultimap.create()));
  }

  /** For a hook that had the exact value of each number. */
  public static ObjectNode afterJava(ObjectNode sent, ObjectNode returned) {
    return sent.equals(returned)
        ? sent
        : new Unedited(sent, number -> number).object(sent, returned, true);
  }

  /**
   * For a hook that had each number as a double, and gives the largest one for infinity.
   *
   * @throws IllegalArgumentException if it is not known which of two long integers it meant
   */
  public static ObjectNode afterJavaScript(ObjectNode sent, ObjectNode returned) {
    return new Unedited(sent, Unedited::asDouble).object(sent, returned, true);
  }

  /** Adding zero takes the sign from a negative one, as {@code JSON.stringify} does. */
  private static JsonNode asDouble(JsonNode number) {
    return DoubleNode.valueOf(
        Doubles.constrainToRange(number.doubleValue(), -Double.MAX_VALUE, Double.MAX_VALUE) + 0.0);
  }

  /**
   * @param sent what stood in the place of {@code returned}, or a missing node
   * @param sure false if that is a guess, which must not choose between two numbers
   */
  private JsonNode restore(JsonNode sent, JsonNode returned, boolean sure) {
    if (returned.isNumber()) {
      return number(sent, returned, sure);
    }
    if (!returned.isContainerNode()) {
      return returned;
    }
    if (returned.equals(sent)) {
      return sent;
    }
    if ((!sure || sent.getNodeType() != returned.getNodeType()) && holdsNumber(returned)) {
      Set<JsonNode> moved = originals.get().get(seen(returned));
      if (moved.size() == 1) {
        return moved.iterator().next();
      }
    }
    return returned.isObject() ? object(sent, returned, sure) : array(sent, returned, sure);
  }

  private JsonNode number(JsonNode sent, JsonNode returned, boolean sure) {
    JsonNode seen = asSeen.apply(returned);
    boolean inPlace = sent.isNumber() && asSeen.apply(sent).equals(seen);
    if (inPlace && sure) {
      return sent;
    }
    Set<JsonNode> candidates = originals.get().get(seen);
    List<JsonNode> integers = candidates.stream().filter(JsonNode::isIntegralNumber).toList();
    if (integers.size() > 1) {
      // Rounded or guessed, it could name the wrong row.
      throw new IllegalArgumentException(
          "its hook moved one of the numbers %s and %s, which JavaScript cannot tell apart"
              .formatted(integers.get(0).asText(), integers.get(1).asText()));
    }
    if (inPlace) {
      return sent;
    }
    return candidates.size() == 1 ? candidates.iterator().next() : returned;
  }

  private ObjectNode object(JsonNode sent, JsonNode returned, boolean sure) {
    ObjectNode restored = Json.object();
    // Takes the places first. A key keeps its place when its value is set again.
    sent.propertyStream()
        .filter(field -> returned.has(field.getKey()))
        .forEach(field -> restored.putNull(field.getKey()));
    returned.forEachEntry((key, value) -> restored.set(key, restore(sent.path(key), value, sure)));
    return restored;
  }

  private ArrayNode array(JsonNode sent, JsonNode returned, boolean sure) {
    List<Counterparts.Match> matches =
        Counterparts.find(seen(sent.isArray() ? sent : Json.array()), seen(returned));
    ArrayNode restored = Json.array();
    for (int i = 0; i < matches.size(); i++) {
      Counterparts.Match match = matches.get(i);
      restored.add(restore(sent.path(match.index()), returned.get(i), sure && match.sure()));
    }
    return restored;
  }

  private JsonNode seen(JsonNode value) {
    if (value.isArray()) {
      ArrayNode items = Json.array();
      value.forEach(item -> items.add(seen(item)));
      return items;
    }
    if (value.isObject()) {
      ObjectNode fields = Json.object();
      value.forEachEntry((key, field) -> fields.set(key, seen(field)));
      return fields;
    }
    return value.isNumber() ? asSeen.apply(value) : value;
  }

  /** Leaves out what looks like a small integer, which a hook may well have thought of itself. */
  private SetMultimap<JsonNode, JsonNode> index(
      JsonNode value, SetMultimap<JsonNode, JsonNode> found) {
    boolean telling =
        value.isNumber()
            ? value.doubleValue() % 1 != 0 || Math.abs(value.doubleValue()) > LARGEST_SAFE_INTEGER
            : holdsNumber(value);
    if (telling) {
      found.put(seen(value), value);
      value.forEach(child -> index(child, found));
    }
    return found;
  }

  private static boolean holdsNumber(JsonNode value) {
    return value.isNumber() || Iterables.any(value, Unedited::holdsNumber);
  }
}
