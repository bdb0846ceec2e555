package dev.pluginhost.protocol.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;

/** The body of a JSON-RPC response. */
public sealed interface Reply {
  record Result(JsonNode value) implements Reply {}

  /** A protocol error, with {@code code}, {@code message} and whatever else its sender gave. */
  record Fault(ObjectNode error) implements Reply {
    public int code() {
      return error.path("code").asInt();
    }

    public String message() {
      return error.path("message").asText();
    }
  }

  /** Whether this is a protocol error, or a result that says the tool failed. */
  default boolean isError() {
    return !(this instanceof Result result) || result.value().path("isError").asBoolean();
  }

  static Reply fault(int code, String message) {
    return new Fault(Json.object().put("code", code).put("message", message));
  }

  /** A failed call as a result, since agents show those to the model and hide protocol errors. */
  static Reply toolError(String text) {
    return new Result(toolErrorResult(text));
  }

  static ObjectNode toolErrorResult(String text) {
    return textResult(text).put("isError", true);
  }

  /** A tool's result whose text is this JSON. */
  static Reply text(JsonNode value) {
    return new Result(textResult(new String(Json.bytes(value), UTF_8)));
  }

  /**
   * The reply in a response. An error is completed, since agents drop one that lacks a field and
   * wait for ever.
   */
  static Reply in(JsonNode response) {
    if (!response.hasNonNull("error")) {
      return new Result(response.hasNonNull("result") ? response.path("result") : Json.object());
    }
    ObjectNode error =
        response.get("error") instanceof ObjectNode given
            ? given
            : Json.object().put("message", response.path("error").asText());
    if (!error.path("code").isIntegralNumber()) {
      error.put("code", JsonRpc.INTERNAL_ERROR);
    }
    return new Fault(
        error.path("message").isTextual() ? error : error.put("message", "No reason was given"));
  }

  default ObjectNode toResponse(JsonNode id) {
    return this instanceof Fault fault
        ? JsonRpc.error(id, fault.error())
        : JsonRpc.result(id, ((Result) this).value());
  }

  private static ObjectNode textResult(String text) {
    ObjectNode result = Json.object();
    result.putArray("content").addObject().put("type", "text").put("text", text);
    return result;
  }
}
