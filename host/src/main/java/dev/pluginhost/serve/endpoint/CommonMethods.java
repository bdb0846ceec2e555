package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.ProjectException;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import java.util.concurrent.CompletableFuture;

/** What is answered alike in both eras. */
final class CommonMethods {
  /** Claude Code cuts a server's instructions there. */
  private static final int INSTRUCTIONS_FOR_CLAUDE_CODE = 4096;

  private CommonMethods() {}

  /**
   * The fields that {@code initialize} and {@code server/discover} share. A project that is not
   * served still shakes hands, so that its lists can say why.
   */
  static CompletableFuture<ObjectNode> greeting(Toolbox toolbox, JsonNode clientInfo) {
    boolean cuts = clientInfo.path("name").asText().equals("claude-code");
    return toolbox
        .greeting(cuts ? INSTRUCTIONS_FOR_CLAUDE_CODE : Integer.MAX_VALUE)
        .exceptionallyCompose(
            failure ->
                Futures.unwrap(failure) instanceof ProjectException refusal
                        && refusal.kind() == ProjectException.Kind.UNAVAILABLE
                    ? completedFuture(
                        new Toolbox.Greeting(
                            Json.object().set("tools", Json.object().put("listChanged", true)), ""))
                    : CompletableFuture.failedFuture(failure))
        .thenApply(
            greeting -> {
              ObjectNode result = Json.object().set("capabilities", greeting.capabilities());
              return greeting.instructions().isEmpty()
                  ? result
                  : result.put("instructions", greeting.instructions());
            });
  }

  static Reply listResult(ListKind kind, ToolTable table) {
    return new Reply.Result(Json.object().set(kind.field, table.listed()));
  }

  static CompletableFuture<Reply> forward(
      Toolbox toolbox, String method, ObjectNode params, Caller caller) {
    if (!method.equals("tools/call")) {
      return toolbox.request(method, params, caller);
    }
    return params.path("name").isTextual()
            && (params.path("arguments").isObject() || !params.hasNonNull("arguments"))
        ? toolbox.call(params, caller)
        : completedFuture(
            Reply.fault(
                JsonRpc.INVALID_PARAMS,
                "tools/call needs a \"name\", and \"arguments\" that are an object"));
  }
}
