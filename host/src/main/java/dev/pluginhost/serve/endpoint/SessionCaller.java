package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A legacy agent, which is sent requests of the host's own while it waits. */
final class SessionCaller extends AgentCaller {
  private final AgentSession session;
  private final ObjectNode request;
  private final Outlet outlet;

  SessionCaller(AgentSession session, ObjectNode request, Outlet outlet) {
    this.session = session;
    this.request = request;
    this.outlet = outlet;
  }

  @Override
  public String sessionId() {
    return session.id();
  }

  @Override
  public String conversationId() {
    return conversationIn(request);
  }

  @Override
  public Object conversation() {
    return session;
  }

  @Override
  public ObjectNode capabilities() {
    return session.capabilities();
  }

  @Override
  public Optional<LogLevel> logLevel() {
    return session.logLevel();
  }

  @Override
  public void progress(ObjectNode params) {
    sendProgress(request, params, outlet);
  }

  @Override
  public void notify(String method, ObjectNode params) {
    if (method.equals(ELICITATION_COMPLETE)) {
      session.tell(method, params);
    } else if (!method.equals(LogLevel.NOTIFICATION) || session.logLevel().isEmpty()) {
      // An agent that has set a level gets every log message by that wish.
      outlet.offer(JsonRpc.notification(method, params));
    }
  }

  @Override
  public CompletableFuture<Reply> ask(ObjectNode questions) {
    return askInTurn(questions.properties().iterator(), Json.object());
  }

  /** A person answers one question at a time. */
  private CompletableFuture<Reply> askInTurn(
      Iterator<Map.Entry<String, JsonNode>> questions, ObjectNode answers) {
    if (!questions.hasNext()) {
      return completedFuture(new Reply.Result(answers));
    }
    Map.Entry<String, JsonNode> question = questions.next();
    ObjectNode params = JsonRpc.params(question.getValue());
    if (params.path("mode").asText().equals("url")) {
      // The legacy revisions require the id that the modern one has dropped.
      params.putIfAbsent("elicitationId", TextNode.valueOf(UUID.randomUUID().toString()));
    }
    return Futures.then(
        session.ask(question.getValue().path("method").asText(), params, outlet),
        reply ->
            reply instanceof Reply.Result answer
                ? askInTurn(questions, answers.set(question.getKey(), answer.value()))
                : completedFuture(reply));
  }
}
