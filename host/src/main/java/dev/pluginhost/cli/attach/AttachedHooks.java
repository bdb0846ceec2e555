package dev.pluginhost.cli.attach;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.serve.hook.AgentProcess;
import dev.pluginhost.serve.hook.HookCall;
import dev.pluginhost.serve.hook.HookTool;
import java.util.Optional;
import java.util.function.Supplier;

/** Answers the {@link HookTool} for the agent of this {@code attach}, even when no host can. */
final class AttachedHooks {
  private final SharedHost host;
  private final Supplier<AgentProcess> agent;
  private volatile Optional<String> session = Optional.empty();

  AttachedHooks(SharedHost host) {
    this.host = host;
    this.agent =
        Suppliers.memoize(() -> new AgentProcess(host.environment(), ProcessHandle.current()));
  }

  /** Blocks until the plugins have answered. */
  JsonNode answer(JsonNode request) {
    return HookTool.callIn(request)
        .map(call -> HookTool.replyTo(request, outputOf(call)))
        .orElse(HookTool.MISUSED)
        .toResponse(request.path("id"));
  }

  /** A line for the host, marked with the conversation that the agent's hooks last named. */
  byte[] marked(JsonNode message, byte[] line) {
    return HookTool.marked(message, () -> session.or(() -> agent.get().session()))
        .map(Json::bytes)
        .orElse(line);
  }

  private String outputOf(HookCall call) {
    session = Optional.of(call.session());
    return new HookRelay(call, ProcessHandle.current().pid()).answer(() -> host, HookCall.PATIENCE);
  }
}
