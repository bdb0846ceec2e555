package dev.pluginhost.protocol.message;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;

/** Builds JSON-RPC 2.0 messages. */
public final class JsonRpc {
  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int METHOD_NOT_FOUND = -32601;
  public static final int INVALID_PARAMS = -32602;
  public static final int INTERNAL_ERROR = -32603;

  private JsonRpc() {}

  public static ObjectNode request(long id, String method, ObjectNode params) {
    return message().put("id", id).put("method", method).set("params", params);
  }

  public static ObjectNode notification(String method) {
    return message().put("method", method);
  }

  public static ObjectNode notification(String method, ObjectNode params) {
    return notification(method).set("params", params);
  }

  public static ObjectNode cancelled(long id) {
    return notification("notifications/cancelled", Json.object().put("requestId", id));
  }

  public static ObjectNode result(JsonNode id, JsonNode result) {
    return message().<ObjectNode>set("id", id).set("result", result);
  }

  public static ObjectNode error(JsonNode id, ObjectNode error) {
    return message().<ObjectNode>set("id", id).set("error", error);
  }

  public static ObjectNode error(JsonNode id, int code, String message) {
    return error(id, Json.object().put("code", code).put("message", message));
  }

  /** The params of a message, or an empty object. */
  public static ObjectNode params(JsonNode message) {
    return message.get("params") instanceof ObjectNode params ? params : Json.object();
  }

  private static ObjectNode message() {
    return Json.object().put("jsonrpc", "2.0");
  }
}
