package dev.pluginhost.plugin.js;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.js.pool.RealmLink;
import dev.pluginhost.plugin.js.protocol.Frame.Kind;
import java.io.IOException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Answers what one run of a script asks of the host, and bounds what that may cost the host. */
final class ScriptRequests {
  /** Each takes a thread, since it may wait for a person. */
  static final int MAX_QUESTIONS = 1024;

  static final int MAX_CHARS = 64 << 20;

  /** What a request is counted as at least, for the objects around its text. */
  private static final int SMALLEST = 1024;

  private final HostCalls host;
  private final Executor executor;

  /** Writes that the script does not await must still land in its order. */
  private final Executor storage;

  private final Allowance questions = new Allowance(MAX_QUESTIONS);
  private final Allowance chars = new Allowance(MAX_CHARS);

  ScriptRequests(HostCalls host, Executor executor) {
    this.host = host;
    this.executor = executor;
    this.storage = MoreExecutors.newSequentialExecutor(executor);
  }

  /**
   * Does not block.
   *
   * @param length of the request's text
   * @param call the call on whose behalf the script asks, if it is still under way
   */
  void accept(JsonNode request, int length, @Nullable ToolCall call, RealmLink script) {
    boolean queued = request.path("method").asText().startsWith("storage.");
    int size = Math.max(SMALLEST, length);
    int threads = queued ? 0 : 1;
    if (!chars.tryTake(size)) {
      refuse(request, MAX_CHARS + " characters of unanswered requests", script);
    } else if (!questions.tryTake(threads)) {
      chars.giveBack(size);
      refuse(request, MAX_QUESTIONS + " open questions", script);
    } else {
      (queued ? storage : executor)
          .execute(
              () -> {
                ObjectNode reply = answer(request, call);
                chars.giveBack(size);
                questions.giveBack(threads);
                script.sendNow(script.frame(Kind.MESSAGE, reply));
              });
    }
  }

  private ObjectNode answer(JsonNode request, @Nullable ToolCall call) {
    ObjectNode reply = replyTo(request);
    try {
      return reply.set(
          "result", host.answer(request.path("method").asText(), request.path("params"), call));
    } catch (IOException | InterruptedException | RuntimeException e) {
      return reply.put("error", requireNonNullElse(e.getMessage(), e.toString()));
    }
  }

  private static void refuse(JsonNode request, String limit, RealmLink script) {
    script.send(
        Kind.MESSAGE,
        replyTo(request).put("error", "The plugin has reached its limit of " + limit));
  }

  private static ObjectNode replyTo(JsonNode request) {
    return Json.object().set("id", request.path("id"));
  }
}
