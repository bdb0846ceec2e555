package dev.pluginhost.base.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A message as bytes to write in turn. Small parts are joined, and a large one is not copied, so
 * all who are sent a {@link SerializedArray} share its bytes.
 */
public final class Pieces {
  private static final int LARGE = 16 << 10;

  /** A list is a field of the result of a response. */
  private static final int LIST_DEPTH = 2;

  private final List<byte[]> pieces = new ArrayList<>();
  private final ByteArrayOutputStream small = new ByteArrayOutputStream();

  private Pieces() {}

  /** What {@link Json#bytes} gives, between two texts. */
  public static List<byte[]> of(String before, JsonNode message, String after) {
    Pieces whole = new Pieces();
    whole.add(before);
    whole.add(message, message.isArray() ? LIST_DEPTH + 1 : LIST_DEPTH);
    whole.add(after);
    whole.endSmall();
    return whole.pieces;
  }

  public static long length(List<byte[]> pieces) {
    long length = 0;
    for (byte[] piece : pieces) {
      length += piece.length;
    }
    return length;
  }

  private void add(JsonNode value, int depth) {
    if (value instanceof SerializedArray array) {
      add(array.bytes());
    } else if (!holdsSerialized(value, depth)) {
      add(Json.bytes(value));
    } else if (value.isArray()) {
      String separator = "[";
      for (JsonNode item : value) {
        add(separator);
        add(item, depth - 1);
        separator = ",";
      }
      add("]");
    } else {
      String separator = "{";
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        add(separator);
        add(Json.bytes(TextNode.valueOf(field.getKey())));
        add(":");
        add(field.getValue(), depth - 1);
        separator = ",";
      }
      add("}");
    }
  }

  private static boolean holdsSerialized(JsonNode value, int depth) {
    if (depth > 0) {
      for (JsonNode child : value) {
        if (child instanceof SerializedArray || holdsSerialized(child, depth - 1)) {
          return true;
        }
      }
    }
    return false;
  }

  private void add(String text) {
    add(text.getBytes(UTF_8));
  }

  private void add(byte[] bytes) {
    if (bytes.length < LARGE) {
      small.writeBytes(bytes);
    } else {
      endSmall();
      pieces.add(bytes);
    }
  }

  private void endSmall() {
    if (small.size() > 0) {
      pieces.add(small.toByteArray());
      small.reset();
    }
  }
}
