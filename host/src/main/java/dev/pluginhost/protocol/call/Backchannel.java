package dev.pluginhost.protocol.call;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The way back to an agent for what a server says or asks during that agent's request. */
public interface Backchannel {
  String ELICITATION = "elicitation/create";
  String ELICITATION_COMPLETE = "notifications/elicitation/complete";
  String SAMPLING = "sampling/createMessage";
  String ROOTS = "roots/list";

  /** Leads nowhere. */
  Backchannel NONE =
      new Backchannel() {
        @Override
        public Object conversation() {
          return this;
        }

        @Override
        public ObjectNode capabilities() {
          return Json.object();
        }

        @Override
        public Optional<LogLevel> logLevel() {
          return Optional.empty();
        }

        @Override
        public void notify(String method, ObjectNode params) {}

        @Override
        public CompletableFuture<Reply> ask(ObjectNode questions) {
          return completedFuture(
              Reply.fault(JsonRpc.METHOD_NOT_FOUND, "This caller cannot be asked"));
        }
      };

  /** The same object for requests that certainly come from one agent, and for no others. */
  Object conversation();

  /** The agent's client capabilities. Do not change them. */
  ObjectNode capabilities();

  Optional<LogLevel> logLevel();

  /** Passes on a server's notification, if the agent wants that kind. */
  void notify(String method, ObjectNode params);

  /**
   * Puts questions, each {@code {method, params}} under a key, to the agent. The result has each
   * answer under the same key. Cancelling withdraws them.
   */
  CompletableFuture<Reply> ask(ObjectNode questions);

  /** One question, and its own answer. */
  default CompletableFuture<Reply> ask(String method, ObjectNode params) {
    ObjectNode questions = Json.object();
    questions.putObject("question").put("method", method).set("params", params);
    return Futures.map(
        ask(questions),
        reply ->
            reply instanceof Reply.Result all
                ? new Reply.Result(all.value().path("question"))
                : reply);
  }

  default boolean canAnswer(String method, JsonNode params) {
    JsonNode elicitation = capabilities().path("elicitation");
    return switch (method) {
      // An empty capability means forms, from before there were modes.
      case ELICITATION ->
          params.path("mode").asText().equals("url")
              ? elicitation.has("url")
              : elicitation.has("form") || (elicitation.isObject() && !elicitation.has("url"));
      case SAMPLING -> capabilities().has("sampling");
      case ROOTS -> capabilities().has("roots");
      default -> false;
    };
  }
}
