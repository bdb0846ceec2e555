package dev.pluginhost.protocol.call;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One tool call on its way through the host.
 *
 * @param tool the name that OpenCode would use, which rules and hooks match
 * @param params the params of {@code tools/call} as the agent sent them
 */
public record Invocation(String tool, ObjectNode params, Caller caller, Approver approver) {
  public ObjectNode arguments() {
    return params.get("arguments") instanceof ObjectNode arguments ? arguments : Json.object();
  }

  public Invocation withArguments(ObjectNode arguments) {
    ObjectNode changed = Json.object().setAll(params);
    return new Invocation(tool, changed.set("arguments", arguments), caller, approver);
  }

  /** Only for a call that is {@linkplain TrackedCaller tracked}, as all are that meet a stage. */
  public Deadline deadline() {
    return caller.deadline().orElseThrow();
  }

  /** Decides, by the project's rules and if need be by asking, on what a tool wants to do. */
  @FunctionalInterface
  public interface Approver {
    CompletableFuture<Boolean> approve(String permission, List<String> patterns);
  }
}
