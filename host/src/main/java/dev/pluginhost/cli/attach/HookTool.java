package dev.pluginhost.cli.attach;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.hook.HookCall;
import dev.pluginhost.cli.hook.HookTable;
import dev.pluginhost.cli.hook.HookTables;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The tool that an agent's hooks call over its connection, in place of starting a JVM each. {@code
 * attach} answers it, so no list has it and no model can call it.
 */
public final class HookTool {
  /** No listed tool has a dot in its name, so this hides none. */
  public static final String NAME = "host.hook";

  private final SharedHost host;
  private final Supplier<AgentProcess> agent;
  private volatile Optional<String> session = Optional.empty();

  HookTool(SharedHost host) {
    this.host = host;
    this.agent = Suppliers.memoize(() -> new AgentProcess(host.environment()));
  }

  static boolean isCalledBy(JsonNode message) {
    return message.path("method").asText().equals("tools/call")
        && message.at("/params/name").asText().equals(NAME);
  }

  /** Blocks until the plugins have answered. */
  JsonNode answer(JsonNode request) {
    JsonNode id = request.path("id");
    Optional<HookTable> table = HookTables.named(request.at("/params/arguments/agent").asText());
    if (table.isEmpty() || !(request.at("/params/arguments") instanceof ObjectNode arguments)) {
      return JsonRpc.error(
          id,
          JsonRpc.INVALID_PARAMS,
          NAME + " is for the hooks that \"plugin-host install\" writes");
    }
    HookCall call = new HookCall(table.get(), inputIn(arguments, table.get()));
    session = Optional.of(call.session());
    String output =
        new HookRelay(call, ProcessHandle.current().pid()).answer(() -> host, HookRelay.PATIENCE);
    ObjectNode response = Json.object().put("jsonrpc", "2.0").set("id", id);
    ObjectNode result = response.putObject("result");
    result.putArray("content").addObject().put("type", "text").put("text", output);
    if (request.at("/params/_meta").has(Modern.VERSION)) {
      result.put("resultType", "complete");
    }
    return response;
  }

  /** A call for the host, marked with the conversation that the agent's hooks last named. */
  byte[] marked(JsonNode message, byte[] line) {
    if (!List.of("tools/call", "prompts/get").contains(message.path("method").asText())
        || !(message.get("params") instanceof ObjectNode params)) {
      return line;
    }
    return session
        .or(() -> agent.get().session())
        .map(id -> Modern.withMeta(params, Json.object().put(Caller.CONVERSATION, id)))
        .map(
            marked ->
                Json.object()
                    .<ObjectNode>setAll((ObjectNode) message)
                    .<JsonNode>set("params", marked))
        .map(Json::bytes)
        .orElse(line);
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
