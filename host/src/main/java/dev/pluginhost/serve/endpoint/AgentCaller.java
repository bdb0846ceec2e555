package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.concurrent.CompletableFuture;

/** An agent as the caller of one request. The eras differ in how it is asked and told. */
abstract class AgentCaller implements Caller, Backchannel {
  @Override
  public final Backchannel backchannel() {
    return this;
  }

  @Override
  public final boolean canElicit() {
    return canAnswer(ELICITATION, Json.object());
  }

  @Override
  public final CompletableFuture<Reply> elicit(ObjectNode params) {
    return ask(ELICITATION, params);
  }

  /** The conversation that the request with these params names, or else the session. */
  final String conversationIn(ObjectNode request) {
    JsonNode named = request.path("_meta").path(CONVERSATION);
    return named.isTextual() && !named.asText().isEmpty() ? named.asText() : sessionId();
  }

  /** Sends progress under the token of the request with these params, if it has one. */
  static void sendProgress(ObjectNode request, ObjectNode progress, Outlet outlet) {
    JsonNode token = request.path("_meta").path("progressToken");
    if (token.isTextual() || token.isNumber()) {
      ObjectNode own = Json.object().setAll(progress);
      outlet.offer(JsonRpc.notification("notifications/progress", own.set("progressToken", token)));
    }
  }
}
