package dev.pluginhost.protocol.message;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks at the outside of a message, even one whose content is too deep or odd to be read. */
public final class Envelope {
  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(200_000)
                  .maxNumberLength(Json.MAX_MESSAGE_BYTES)
                  .build())
          .build();

  private Envelope() {}

  /** The id of the request that {@code message} answers, if it is a response. */
  public static Optional<JsonNode> answeredId(byte[] message) {
    return idBeside(Set.of("result", "error"), message);
  }

  /** The id of {@code message}, if it is a request. */
  public static Optional<JsonNode> requestId(byte[] message) {
    return idBeside(Set.of("method"), message);
  }

  private static @Nullable JsonNode idAt(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_NUMBER_INT -> LongNode.valueOf(parser.getLongValue());
      case VALUE_STRING -> TextNode.valueOf(parser.getText());
      default -> null;
    };
  }

  private static Optional<JsonNode> idBeside(Set<String> keys, byte[] message) {
    JsonNode id = null;
    boolean hasKey = false;
    try (JsonParser parser = LENIENT.createParser(message)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Optional.empty();
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        id = key.equals("id") ? idAt(parser) : id;
        hasKey |= keys.contains(key);
        if (hasKey && id != null) {
          return Optional.of(id);
        }
        parser.skipChildren();
      }
      return Optional.empty();
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }
}
