package dev.pluginhost.protocol.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the id of a line that is too long to hold, so that only its own request fails. The id is
 * near one of its ends.
 */
public final class OversizedMessage {
  public static final String PROBLEM =
      "is larger than the limit of " + (Json.MAX_MESSAGE_BYTES >> 20) + " MB";

  private static final Pattern TRAILING_ID =
      Pattern.compile(
          "\"id\"\\s*:\\s*(\\d+|\"[^\"\\\\]*\")\\s*(,\\s*\"jsonrpc\"\\s*:\\s*\"2\\.0\"\\s*)?}\\s*$");

  private final Function<byte[], Optional<JsonNode>> leadingId;
  private Optional<JsonNode> id = Optional.empty();

  public OversizedMessage(Function<byte[], Optional<JsonNode>> leadingId) {
    this.leadingId = leadingId;
  }

  public void began(byte[] head) {
    id = leadingId.apply(head);
  }

  public Optional<JsonNode> idGiven(byte[] tail) {
    Matcher trailing = TRAILING_ID.matcher(new String(tail, UTF_8));
    try {
      return id.isEmpty() && trailing.find() ? Optional.of(Json.parse(trailing.group(1))) : id;
    } catch (IOException notAnId) {
      return Optional.empty();
    }
  }
}
