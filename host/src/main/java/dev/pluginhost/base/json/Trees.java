package dev.pluginhost.base.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;

/**
 * Between Jackson's streams and its trees. An {@code ObjectMapper} does the same, but to make one
 * loads some 300 classes, which is a tenth of the host's start.
 */
final class Trees {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Trees() {}

  /** The only value of the input, or a missing node if it is empty. Numbers keep their spelling. */
  static JsonNode read(JsonParser parser) throws IOException {
    JsonNode value = parser.nextToken() == null ? NODES.missingNode() : current(parser);
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "There is more text after the value");
    }
    return value;
  }

  /** A loop, since the JIT compiler spends a second on inlining the recursive form. */
  static void write(JsonNode root, JsonGenerator out) throws IOException {
    Deque<Iterator<?>> open = new ArrayDeque<>();
    begin(root, out, open);
    while (!open.isEmpty()) {
      if (open.element().hasNext()) {
        Object next = open.element().next();
        if (next instanceof Map.Entry<?, ?> field) {
          out.writeFieldName((String) field.getKey());
          next = field.getValue();
        }
        begin((JsonNode) next, out, open);
      } else if (out.getOutputContext().inObject()) {
        open.pop();
        out.writeEndObject();
      } else {
        open.pop();
        out.writeEndArray();
      }
    }
  }

  private static void begin(JsonNode value, JsonGenerator out, Deque<Iterator<?>> open)
      throws IOException {
    switch (value.getNodeType()) {
      case OBJECT -> {
        out.writeStartObject();
        open.push(value.properties().iterator());
      }
      case ARRAY -> {
        out.writeStartArray();
        open.push(value.iterator());
      }
      case STRING -> out.writeString(value.textValue());
      case NUMBER -> out.writeNumber(value.asText());
      case BOOLEAN -> out.writeBoolean(value.booleanValue());
      case NULL, MISSING -> out.writeNull();
      case BINARY, POJO -> throw new IllegalArgumentException("Not JSON: " + value.getNodeType());
    }
  }

  private static JsonNode current(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = NODES.objectNode();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          parser.nextToken();
          object.set(key, current(parser));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(current(parser));
        }
        yield array;
      }
      case VALUE_STRING -> NODES.textNode(parser.getText());
      case VALUE_NUMBER_INT ->
          switch (parser.getNumberType()) {
            case INT -> small(parser);
            case LONG -> NODES.numberNode(parser.getLongValue());
            default -> NODES.numberNode(parser.getBigIntegerValue());
          };
      case VALUE_NUMBER_FLOAT -> decimal(parser);
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
      case VALUE_NULL -> NODES.nullNode();
      default -> throw new JsonParseException(parser, "Expected a value");
    };
  }

  private static JsonNode small(JsonParser parser) throws IOException {
    int value = parser.getIntValue();
    return value == 0 && parser.getTextLength() > 1
        ? SpelledNumbers.NEGATIVE_ZERO
        : NODES.numberNode(value);
  }

  private static JsonNode decimal(JsonParser parser) throws IOException {
    try {
      return SpelledNumbers.decimal(parser.getDecimalValue(), parser.getText());
    } catch (NumberFormatException e) {
      throw new JsonParseException(parser, "A number's exponent is too large", e);
    }
  }
}
