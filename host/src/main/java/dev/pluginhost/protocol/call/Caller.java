package dev.pluginhost.protocol.call;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The agent behind one request. */
public interface Caller {
  /** The key in a request's {@code _meta} under which an agent may name its conversation. */
  String CONVERSATION = "dev.pluginhost/sessionID";

  /** The same for all requests of one connected agent. It is not a credential. */
  String sessionId();

  /** What plugins know the conversation by. An agent may hold several, one after another. */
  default String conversationId() {
    return sessionId();
  }

  /** Passes on the params of a progress notification, if the agent asked for progress. */
  void progress(ObjectNode params);

  /** Whether the agent can put a question to the person. */
  boolean canElicit();

  /** Sends {@code elicitation/create} to the agent. Cancelling withdraws the question. */
  CompletableFuture<Reply> elicit(ObjectNode params);

  /**
   * Puts a yes-or-no question to the person. Cancelling withdraws it. The form requires a field,
   * since Codex accepts one that does not without asking anybody.
   */
  default CompletableFuture<Boolean> confirm(String question) {
    ObjectNode params = Json.object().put("message", question);
    ObjectNode form = params.putObject("requestedSchema").put("type", "object");
    form.putObject("properties").putObject("allow").put("type", "boolean").put("title", "Allow");
    form.putArray("required").add("allow");
    return Futures.map(
        elicit(params),
        reply ->
            reply instanceof Reply.Result result
                && result.value().path("action").asText().equals("accept")
                && result.value().at("/content/allow").booleanValue());
  }

  /** Told, before the reply, that a rule, a hook or the person has stopped the request. */
  default void onBlocked() {}

  /** The way back for a server's questions and messages. */
  default Backchannel backchannel() {
    return Backchannel.NONE;
  }

  /** The deadline that the request has been spending since it came, if one has been set. */
  default Optional<Deadline> deadline() {
    return Optional.empty();
  }

  /** A caller that takes no progress and cannot be asked, such as a script. */
  static Caller unattended(String sessionId) {
    return new Caller() {
      @Override
      public String sessionId() {
        return sessionId;
      }

      @Override
      public void progress(ObjectNode params) {}

      @Override
      public boolean canElicit() {
        return false;
      }

      @Override
      public CompletableFuture<Reply> elicit(ObjectNode params) {
        return completedFuture(
            Reply.fault(JsonRpc.METHOD_NOT_FOUND, "This caller cannot be asked"));
      }
    };
  }
}
