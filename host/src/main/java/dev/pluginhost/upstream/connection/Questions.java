package dev.pluginhost.upstream.connection;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.CacheBuilder;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A legacy server's requests. Each goes to the agent whose call caused it, or to nobody. */
final class Questions {
  private static final int MAX_OPEN = 256;

  private final RequestTable requests;
  private final Target target;
  private final Map<JsonNode, CompletableFuture<Reply>> open = new ConcurrentHashMap<>();
  private final Map<JsonNode, Backchannel> sentToUrl =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumSize(MAX_OPEN)
          .<JsonNode, Backchannel>build()
          .asMap();

  Questions(RequestTable requests, Target target) {
    this.requests = requests;
    this.target = target;
  }

  /** The future is cancelled if the server withdraws the question. */
  CompletableFuture<Reply> answer(JsonNode request, byte @Nullable [] during) {
    String method = request.path("method").asText();
    return switch (method) {
      case "ping" -> completedFuture(new Reply.Result(Json.object()));
      // One session serves all agents, so its roots cannot be those of any one.
      case Backchannel.ROOTS -> completedFuture(new Reply.Result(target.roots()));
      case Backchannel.ELICITATION, Backchannel.SAMPLING ->
          relay(request, method, JsonRpc.params(request), during);
      default ->
          completedFuture(
              Reply.fault(
                  JsonRpc.METHOD_NOT_FOUND, HostIdentity.NAME + " does not support " + method));
    };
  }

  void withdraw(JsonNode id) {
    Optional.ofNullable(open.get(id)).ifPresent(answer -> answer.cancel(true));
  }

  /** An error may send the person to a URL too. */
  void onAnswer(RequestTable.Entry request, JsonNode response) {
    for (JsonNode question : response.path("error").path("data").path("elicitations")) {
      request.agent.ifPresent(agent -> expectCompletion(question, agent));
    }
  }

  /** The person is done at a URL, mostly long after the call that sent them there has ended. */
  void onCompleted(ObjectNode params) {
    Optional.ofNullable(sentToUrl.remove(params.path("elicitationId")))
        .ifPresent(agent -> agent.notify(Backchannel.ELICITATION_COMPLETE, params));
  }

  private void expectCompletion(JsonNode question, Backchannel agent) {
    if (question.hasNonNull("elicitationId")) {
      sentToUrl.put(question.path("elicitationId"), agent);
    }
  }

  private CompletableFuture<Reply> relay(
      JsonNode request, String method, ObjectNode params, byte @Nullable [] during) {
    List<RequestTable.Entry> causes = requests.causes(during);
    if (causes.isEmpty()) {
      return completedFuture(declined(method, "the host cannot tell which agent's call caused it"));
    }
    Backchannel agent = causes.get(0).agent.orElseThrow();
    if (!agent.canAnswer(method, params)) {
      return completedFuture(declined(method, "the agent that made the call does not support it"));
    }
    if (open.size() >= MAX_OPEN) {
      return completedFuture(
          declined(method, "the limit of " + MAX_OPEN + " open questions is reached"));
    }
    expectCompletion(params, agent);
    CompletableFuture<Reply> asked = agent.ask(method, Modern.withoutMeta(params, "progressToken"));
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    open.put(request.path("id"), answer);
    Futures.whenDone(
        asked,
        reply -> answer.complete(withDefaults(reply, params)),
        gone -> answer.complete(declined(method, "the agent has gone")));
    Futures.whenDone(
        CompletableFuture.allOf(
            causes.stream().map(cause -> cause.outcome).toArray(CompletableFuture<?>[]::new)),
        () -> answer.complete(declined(method, "the call that caused it has ended")));
    Futures.whenDone(
        answer,
        () -> {
          open.remove(request.path("id"), answer);
          asked.cancel(true);
        });
    return answer;
  }

  /** A field that an accepted form leaves out has the default that the form showed. */
  private static Reply withDefaults(Reply reply, ObjectNode question) {
    if (reply instanceof Reply.Result result
        && result.value() instanceof ObjectNode answer
        && answer.path("action").asText().equals("accept")) {
      for (Map.Entry<String, JsonNode> field :
          question.at("/requestedSchema/properties").properties()) {
        if (field.getValue().has("default")
            && (answer.path("content").isObject() || !answer.hasNonNull("content"))) {
          answer
              .withObjectProperty("content")
              .putIfAbsent(field.getKey(), field.getValue().path("default"));
        }
      }
    }
    return reply;
  }

  private static Reply declined(String method, String reason) {
    return Reply.fault(JsonRpc.INVALID_REQUEST, method + " was declined: " + reason);
  }
}
