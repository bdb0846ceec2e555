package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * What one call of a script's hook is handed. Large values travel beside the message, where the
 * script parses one only if the hook reads it, and sends it back only if the hook changed it.
 *
 * <p>Both ways a value is {@code {value, large: [[path, content]]}}, with null at each path. The
 * content is the number of an attachment, or a new string. The script's side is {@code parcel.js}.
 */
final class Parcel {
  private static final int LARGE_CHARS = 16 << 10;

  /** A large value that is wider or lies deeper is attached whole, not taken apart. */
  private static final int MAX_WIDTH = 64;

  private static final int MAX_DEPTH = 4;

  /** About what a number costs, or the punctuation around any other value. */
  private static final int OVERHEAD_CHARS = 8;

  private final List<JsonNode> attachments = new ArrayList<>();
  private final ArrayNode places = Json.array();
  private final ObjectNode packed = Json.object();

  Parcel(ObjectNode contents) {
    packed.set("value", lighten(contents, Json.array()));
    // Only if they say something, since each key costs the script's parser.
    if (!places.isEmpty()) {
      packed.set("large", places);
    }
    if (overflows(contents)) {
      packed.put("overflows", true);
    }
  }

  ObjectNode packed() {
    return packed;
  }

  List<JsonNode> attachments() {
    return attachments;
  }

  /** The value that the script sent back. */
  JsonNode unpack(JsonNode answer) {
    for (JsonNode place : answer.path("large")) {
      JsonNode path = place.path(0);
      JsonNode holder = answer.path("value");
      for (int i = 0; i < path.size() - 1; i++) {
        holder =
            holder.isArray() ? holder.path(path.get(i).asInt()) : holder.path(path.get(i).asText());
      }
      JsonNode key = path.get(path.size() - 1);
      JsonNode content =
          place.get(1).isInt() ? attachments.get(place.get(1).asInt()) : place.get(1);
      if (holder instanceof ArrayNode array) {
        array.set(key.asInt(), content);
      } else {
        ((ObjectNode) holder).set(key.asText(), content);
      }
    }
    return answer.path("value");
  }

  private JsonNode lighten(JsonNode value, ArrayNode path) {
    if (roomLeft(value, LARGE_CHARS) > 0) {
      return value;
    }
    // A result stays an object that the adapter can look into, and so do arguments.
    if (path.size() > 1
        && (value.isTextual() || value.size() > MAX_WIDTH || path.size() > MAX_DEPTH)) {
      places.addArray().add(path).add(attachments.size());
      attachments.add(value);
      return NullNode.getInstance();
    }
    if (value.isArray()) {
      ArrayNode items = Json.array();
      value.forEach(item -> items.add(lighten(item, path.deepCopy().add(items.size()))));
      return items;
    }
    ObjectNode fields = Json.object();
    value.forEachEntry((key, field) -> fields.set(key, lighten(field, path.deepCopy().add(key))));
    return fields;
  }

  /** Looks no further than it takes to use up the room. */
  private static int roomLeft(JsonNode value, int room) {
    int left = room - OVERHEAD_CHARS - (value.isTextual() ? value.textValue().length() : 0);
    for (JsonNode child : value) {
      if (left <= 0) {
        break;
      }
      left = roomLeft(child, left);
    }
    return left;
  }

  /** Whether JavaScript reads one of its numbers as infinity, which JSON cannot spell. */
  private static boolean overflows(JsonNode value) {
    if (value.isNumber()) {
      return Double.isInfinite(value.doubleValue());
    }
    for (JsonNode child : value) {
      if (overflows(child)) {
        return true;
      }
    }
    return false;
  }
}
