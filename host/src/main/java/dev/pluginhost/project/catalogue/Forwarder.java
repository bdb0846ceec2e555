package dev.pluginhost.project.catalogue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.CallHandler;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import java.util.concurrent.CompletableFuture;

/** Takes agents' requests to one server, under that server's own names. */
public record Forwarder(String owner, ManagedServer server) {
  public CompletableFuture<Reply> send(String method, ObjectNode params, Caller caller) {
    return send(method, params, caller, false);
  }

  /** The way to one tool, prompt, resource or template. */
  public Route routeTo(ListKind kind, ObjectNode definition) {
    String own = definition.path(kind.key).asText();
    JsonNode hints = definition.path("annotations");
    boolean idempotent =
        hints.path("readOnlyHint").asBoolean() || hints.path("idempotentHint").asBoolean();
    CallHandler handler =
        switch (kind) {
          case TOOLS ->
              call -> send("tools/call", named(call.params(), own), call.caller(), idempotent);
          case PROMPTS -> call -> send("prompts/get", named(call.params(), own), call.caller());
          case RESOURCES, TEMPLATES -> call -> send("resources/read", call.params(), call.caller());
        };
    return new Route(new ToolId(false, owner, own), definition, handler);
  }

  private CompletableFuture<Reply> send(
      String method, ObjectNode params, Caller caller, boolean idempotent) {
    return new InputRounds(
            round -> server.request(method, round, caller, idempotent),
            caller,
            method.equals("tools/call"),
            owner,
            server.root())
        .run(params);
  }

  private static ObjectNode named(ObjectNode params, String name) {
    ObjectNode copy = Json.object().setAll(params);
    return copy.put("name", name);
  }
}
