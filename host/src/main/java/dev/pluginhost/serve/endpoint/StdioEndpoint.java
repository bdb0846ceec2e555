package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Pending;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.LineSplitter;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.message.Envelope;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.protocol.message.OversizedMessage;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** MCP's stdio transport, for the one agent that started the host. */
public final class StdioEndpoint {
  /** A script that pipes its requests in closes the input before the answers are there. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(2);

  private final Projects projects;
  private final AgentProtocol protocol;
  private final Executor executor;

  @Inject
  StdioEndpoint(Projects projects, AgentProtocol protocol, Executor executor) {
    this.projects = projects;
    this.protocol = protocol;
    this.executor = executor;
  }

  /** Serves until {@code in} ends. */
  public void serve(InputStream in, OutputStream out) throws IOException {
    Conversation conversation = new Conversation(projects.own().toolbox(), out);
    try {
      new LineSplitter(Json.MAX_MESSAGE_BYTES, false, conversation).drain(in);
    } finally {
      conversation.end();
    }
  }

  private final class Conversation implements LineSplitter.Sink {
    private final AgentSession session =
        new AgentSession(UUID.randomUUID().toString(), Json.object(), false);
    private final Toolbox toolbox;
    private final LineOutput output;
    private final Pending open = new Pending();
    private final OversizedMessage oversized = new OversizedMessage(Envelope::requestId);
    private Cancellable listening = Cancellable.NONE;

    Conversation(Toolbox toolbox, OutputStream out) {
      this.toolbox = toolbox;
      this.output = new LineOutput(out, executor);
    }

    @Override
    public void line(byte[] line, boolean whole) {
      output.awaitRoom();
      if (!whole) {
        oversized.began(line);
        return;
      }
      AgentLine read = AgentLine.read(line);
      if (read instanceof AgentLine.Message message) {
        handle(message.body());
      } else {
        ((AgentLine.Unusable) read).error().ifPresent(output::send);
      }
    }

    @Override
    public void overlongLineEnded(byte[] tail) {
      output.send(
          JsonRpc.error(
              oversized.idGiven(tail).orElse(NullNode.getInstance()),
              JsonRpc.INVALID_REQUEST,
              "The message " + OversizedMessage.PROBLEM));
    }

    private void handle(JsonNode body) {
      CompletableFuture<Void> answered =
          protocol
              .handle(session, toolbox, body, output)
              .thenAccept(answer -> answer.ifPresent(response -> output.answer(body, response)));
      if (!body.path("method").asText().equals(Modern.LISTEN)) {
        open.add(answered);
      }
      if (body.path("method").asText().equals("notifications/initialized")
          && !session.isListening()) {
        listening = session.listen(toolbox, output::offer);
      }
    }

    void end() {
      awaitBriefly(open.allDone());
      listening.cancel();
      session.end("The host's input ended before the answer came");
      awaitBriefly(output.flushed());
    }
  }

  private static void awaitBriefly(CompletableFuture<Void> work) {
    work.completeOnTimeout(null, LAST_ANSWERS.toMillis(), MILLISECONDS).join();
  }
}
