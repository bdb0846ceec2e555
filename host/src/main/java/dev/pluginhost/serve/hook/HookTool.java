package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The tool that an agent's hooks call over its connection, in place of starting a JVM each. It is
 * answered before the catalogue is asked, so no list has it and no model can call it.
 */
public final class HookTool {
  /** No listed tool has a dot in its name, so this hides none. */
  public static final String NAME = "host.hook";

  public static final Reply MISUSED =
      Reply.fault(
          JsonRpc.INVALID_PARAMS, NAME + " is for the hooks that \"plugin-host install\" writes");

  private HookTool() {}

  public static boolean isCalledBy(JsonNode message) {
    return message.path("method").asText().equals("tools/call")
        && message.path("params").path("name").asText().equals(NAME);
  }

  /** Nothing, if the request names no agent that has hooks. */
  public static Optional<HookCall> callIn(JsonNode request) {
    return request.at("/params/arguments") instanceof ObjectNode arguments
        ? HookTables.named(arguments.path("agent").asText())
            .map(table -> new HookCall(table, inputIn(arguments, table)))
        : Optional.empty();
  }

  public static Reply replyTo(JsonNode request, String output) {
    ObjectNode result = Json.object();
    result.putArray("content").addObject().put("type", "text").put("text", output);
    if (request.at("/params/_meta").has(Modern.VERSION)) {
      result.put("resultType", "complete");
    }
    return new Reply.Result(result);
  }

  /** A copy that names the conversation, if there is one and a plugin may come to see the call. */
  public static Optional<JsonNode> marked(
      JsonNode message, Supplier<Optional<String>> conversation) {
    if (!List.of("tools/call", "prompts/get").contains(message.path("method").asText())
        || !(message.get("params") instanceof ObjectNode params)) {
      return Optional.empty();
    }
    return conversation
        .get()
        .map(id -> Modern.withMeta(params, Json.object().put(Caller.CONVERSATION, id)))
        .map(named -> Json.object().<ObjectNode>setAll((ObjectNode) message).set("params", named));
  }

  /** Claude Code fills each field in as text, also one that is an object. */
  private static JsonNode inputIn(ObjectNode arguments, HookTable table) {
    ObjectNode input = Json.object().setAll(arguments);
    if (table.equals(HookTables.CLAUDE)) {
      for (String field : List.of("tool_input", "tool_response")) {
        HookCall.structureIn(input.path(field).asText()).ifPresent(it -> input.set(field, it));
      }
    }
    return input;
  }
}
