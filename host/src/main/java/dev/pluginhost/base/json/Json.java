package dev.pluginhost.base.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The host's one JSON codec. */
public final class Json {
  /** The largest message that the host reads, from an agent or from a server. */
  public static final int MAX_MESSAGE_BYTES = 128 << 20;

  public static final int MAX_DEPTH = 500;

  /** Reading a number takes time that grows with the square of its length. */
  public static final int MAX_NUMBER_DIGITS = 10_000;

  private static final JsonFactory STREAMS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_MESSAGE_BYTES)
                  .maxNumberLength(MAX_NUMBER_DIGITS)
                  .maxNestingDepth(MAX_DEPTH)
                  .build())
          // What was read at the limit must still fit when it is wrapped in an envelope.
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(2 * MAX_DEPTH).build())
          .build();

  /** An escape, with the digits of a surrogate's as group 1. */
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:u([dD][89a-fA-F]\\p{XDigit}{2})|.)");

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** Parses one value; empty input gives a missing node. */
  public static JsonNode parse(byte[] json) throws IOException {
    try (JsonParser parser = STREAMS.createParser(json)) {
      return Trees.read(parser);
    } catch (JsonParseException e) {
      return despiteLoneSurrogateInKey(e, () -> new String(json, UTF_8));
    }
  }

  public static JsonNode parse(String json) throws IOException {
    try (JsonParser parser = STREAMS.createParser(json)) {
      return Trees.read(parser);
    } catch (JsonParseException e) {
      return despiteLoneSurrogateInKey(e, () -> json);
    }
  }

  /** JSON allows half a surrogate pair in a key. Jackson does only where it is not escaped. */
  private static JsonNode despiteLoneSurrogateInKey(
      JsonParseException refusal, Supplier<String> json) throws IOException {
    String message = String.valueOf(refusal.getOriginalMessage());
    if (!message.contains("surrogate") || !message.contains("field name")) {
      throw refusal;
    }
    String unescaped =
        ESCAPE
            .matcher(json.get())
            .replaceAll(
                escape ->
                    escape.group(1) == null
                        ? "$0"
                        : Character.toString(Integer.parseInt(escape.group(1), 16)));
    try (JsonParser parser = STREAMS.createParser(unescaped)) {
      return Trees.read(parser);
    }
  }

  /** Why parsing failed, in plain words and without any of the input. */
  public static String reason(IOException failure) {
    return String.valueOf(
        failure instanceof JsonProcessingException json
            ? SyntaxFaults.describe(json)
            : failure.getMessage());
  }

  /** UTF-8 on one line. */
  public static byte[] bytes(JsonNode value) {
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try (JsonGenerator out = STREAMS.createGenerator(bytes)) {
      Trees.write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * The same value with the keys of every object in order, so that equal values have equal bytes.
   */
  public static JsonNode sorted(JsonNode value) {
    if (value.isArray()) {
      ArrayNode array = array();
      value.forEach(item -> array.add(sorted(item)));
      return array;
    }
    if (!value.isObject()) {
      return value;
    }
    Map<String, JsonNode> fields = new TreeMap<>();
    value.properties().forEach(field -> fields.put(field.getKey(), sorted(field.getValue())));
    return object().setAll(fields);
  }

  /** A hexadecimal hash that is the same for equal values. */
  public static String digest(JsonNode value) {
    return Hashing.sha256().hashBytes(bytes(sorted(value))).toString();
  }
}
