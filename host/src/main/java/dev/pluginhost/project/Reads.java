package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.project.permission.Access;
import dev.pluginhost.project.permission.Permissions;
import dev.pluginhost.protocol.call.CallHandler;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Reads resources and prompts. Where the project guards those, rules and before-hooks see each as
 * the call of a tool.
 */
record Reads(ProjectView view, Arrival arrival) {
  /** The tool by which OpenCode's own model reads a resource, with the same arguments. */
  private static final String READ_RESOURCE = "read_mcp_resource";

  private static final String GET_PROMPT = "get_mcp_prompt";

  /** Why the rules keep a resource or a prompt from agents altogether, if they do. */
  static Optional<String> denial(Permissions permissions, ListKind kind, ToolId id) {
    return switch (kind) {
      case RESOURCES ->
          permissions.guardsResources()
              ? permissions.denial(Access.toResource(id.owner(), id.name()))
              : Optional.empty();
      case PROMPTS ->
          permissions.guardsPrompts() ? permissions.denial(toPrompt(id)) : Optional.empty();
      case TOOLS, TEMPLATES -> Optional.empty();
    };
  }

  CompletableFuture<Reply> resource(CataloguedServer.View server, ObjectNode params) {
    Caller caller = arrival.forServer(server);
    if (!view.permissions().guardsResources()) {
      return server.forwarder().send("resources/read", params, caller);
    }
    if (!params.path("uri").isTextual()) {
      return invalid("uri");
    }
    ObjectNode shown = Json.object().put("server", server.name()).set("uri", params.get("uri"));
    return CallPipeline.read(
        asToolCall(READ_RESOURCE, shown, caller),
        hooked -> Access.toResource(server.name(), hooked.arguments().path("uri").asText()),
        withEdited(
            "uri",
            shown,
            params,
            call -> server.forwarder().send("resources/read", call.params(), caller)),
        view);
  }

  CompletableFuture<Reply> prompt(Route route, ObjectNode params) {
    ToolId id = route.id();
    Caller caller = arrival.forItem(id, view);
    if (!view.permissions().guardsPrompts()) {
      return route.handler().call(invocation(id.name(), params, caller));
    }
    ObjectNode shown =
        Json.object()
            .put(id.fromPlugin() ? "plugin" : "server", id.owner())
            .put("name", id.name())
            .set("arguments", params.has("arguments") ? params.get("arguments") : Json.object());
    return CallPipeline.read(
        asToolCall(GET_PROMPT, shown, caller),
        hooked -> toPrompt(id),
        withEdited(
            "arguments",
            shown,
            params,
            call -> route.handler().call(invocation(id.name(), call.params(), caller))),
        view);
  }

  static CompletableFuture<Reply> invalid(String field) {
    return completedFuture(
        Reply.fault(JsonRpc.INVALID_PARAMS, "\"" + field + "\" must be a string"));
  }

  /**
   * Sends {@code params} with what the hooks made of one field. The other fields that they were
   * shown say where the request goes, and it has been judged for that place.
   */
  private CallHandler withEdited(
      String field, ObjectNode shown, ObjectNode params, CallHandler send) {
    return hooked -> {
      JsonNode edited = hooked.arguments().path(field);
      boolean fits =
          edited.getNodeType() == shown.path(field).getNodeType()
              && shown
                  .propertyStream()
                  .allMatch(
                      other ->
                          other.getKey().equals(field)
                              || other.getValue().equals(hooked.arguments().get(other.getKey())));
      if (!fits) {
        return completedFuture(
            Undelivered.NOT_RUN.reply(
                false,
                "A hook of %s may change only the value of \"%s\". The call did not run."
                    .formatted(hooked.tool(), field)));
      }
      ObjectNode sent = Json.object().setAll(params);
      if (!edited.equals(shown.path(field))) {
        sent.set(field, edited);
      }
      return send.call(invocation(hooked.tool(), sent, hooked.caller()));
    };
  }

  private Invocation asToolCall(String tool, ObjectNode arguments, Caller caller) {
    return invocation(tool, Json.object().put("name", tool).set("arguments", arguments), caller);
  }

  private Invocation invocation(String name, ObjectNode params, Caller caller) {
    return new Invocation(name, params, caller, view.permissions().approverFor(caller));
  }

  private static Access toPrompt(ToolId id) {
    return Access.toPrompt(id.fromPlugin(), id.owner(), id.name());
  }
}
