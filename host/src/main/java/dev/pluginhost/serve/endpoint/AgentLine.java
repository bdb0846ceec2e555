package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.Envelope;
import dev.pluginhost.protocol.message.JsonRpc;
import java.io.IOException;
import java.util.Optional;

/** What a line from an agent that speaks stdio turns out to be. */
sealed interface AgentLine {
  /** A well-formed message or batch. */
  record Message(JsonNode body) implements AgentLine {}

  /** Only a blank line gets no error. */
  record Unusable(Optional<JsonNode> error) implements AgentLine {}

  static AgentLine read(byte[] line) {
    try {
      JsonNode body = Json.parse(line);
      if (AgentProtocol.isWellFormed(body)) {
        return new Message(body);
      }
      return body.isMissingNode()
          ? new Unusable(Optional.empty())
          : refusal(line, JsonRpc.INVALID_REQUEST, "The line is not a JSON-RPC message");
    } catch (IOException e) {
      return refusal(line, JsonRpc.PARSE_ERROR, "The line is not JSON: " + Json.reason(e));
    }
  }

  private static Unusable refusal(byte[] line, int code, String message) {
    JsonNode id = Envelope.requestId(line).orElse(NullNode.getInstance());
    return new Unusable(Optional.of(JsonRpc.error(id, code, message)));
  }
}
