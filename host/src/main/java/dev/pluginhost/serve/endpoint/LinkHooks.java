package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.project.Project;
import dev.pluginhost.protocol.call.Reply;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The hooks that one agent calls over its {@link Link}, and what they tell of its conversation. */
public interface LinkHooks {
  /** Makes those of the agent whose relay is this process. */
  @FunctionalInterface
  interface Factory {
    LinkHooks open(Optional<ProcessHandle> relay);
  }

  boolean isCalledBy(JsonNode message);

  /** Does not block. Cancelling the reply stops the hooks. */
  CompletableFuture<Reply> answer(JsonNode request, CompletableFuture<Project> project);

  /** Any other message, with the conversation named in it if plugins may see it. Reads no file. */
  JsonNode marked(JsonNode message);
}
