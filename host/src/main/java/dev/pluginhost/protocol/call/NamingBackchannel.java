package dev.pluginhost.protocol.call;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.platform.Text;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Says which server asks, since the agent shows every question as one of the host's. */
record NamingBackchannel(Backchannel agent, String server) implements Backchannel {
  @Override
  public Object conversation() {
    return agent.conversation();
  }

  @Override
  public ObjectNode capabilities() {
    return agent.capabilities();
  }

  @Override
  public Optional<LogLevel> logLevel() {
    return agent.logLevel();
  }

  @Override
  public void notify(String method, ObjectNode params) {
    agent.notify(method, params);
  }

  @Override
  public CompletableFuture<Reply> ask(ObjectNode questions) {
    ObjectNode named = questions.deepCopy();
    named.forEach(
        question -> {
          if (question.path("method").asText().equals(ELICITATION)
              && question.get("params") instanceof ObjectNode params) {
            params.put(
                "message",
                "The server \"%s\" asks: %s"
                    .formatted(Text.oneLine(server), params.path("message").asText()));
          }
        });
    return agent.ask(named);
  }
}
