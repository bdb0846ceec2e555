package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.serve.hook.HookTable.Trait;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Codex's hooks and tools. A change to its events asks every user to approve them again. */
final class CodexTable extends HookTable {
  private static final Pattern FAILED = Pattern.compile("Exit code: -?[1-9]");

  private static final List<HookEvent> EVENTS =
      List.of(
          // Codex's patterns cannot leave the host's own tools out, so attach passes them over.
          HookEvent.of("PreToolUse", Moment.BEFORE),
          HookEvent.of("PostToolUse", Moment.AFTER),
          HookEvent.of("UserPromptSubmit", Moment.PROMPT),
          HookEvent.of("Stop", Moment.IDLE),
          HookEvent.of("PreCompact", Moment.COMPACTING),
          HookEvent.of("SessionStart", Moment.COMPACTED).matching("compact"));

  private static final List<ToolRow> TOOLS =
      List.of(
          ToolRow.of("bash", "Bash").readBy(ToolRow::inShell),
          // A patch says of each file which of the two it is.
          ToolRow.of("write", "apply_patch").readBy((row, own, place) -> Patch.read(own, place)),
          ToolRow.of("edit", "apply_patch").readBy((row, own, place) -> Patch.read(own, place)),
          ToolRow.of("read", "view_image")
              .renaming("path", "filePath")
              .readBy(ToolRow::withWholePaths),
          ToolRow.of("task", "spawn_agent")
              .renaming("message", "prompt")
              .renaming("agent_type", "subagent_type"),
          ToolRow.of("question", "request_user_input"));

  CodexTable() {
    super("codex", EnumSet.of(Trait.CALLS_TOOLS, Trait.REMEMBERS_CONTEXT), EVENTS, TOOLS);
  }

  @Override
  Optional<ToolRow> ofServer(String server, String tool) {
    return server.equals(HostIdentity.NAME.replace('-', '_'))
        ? Optional.empty()
        : super.ofServer(server, tool);
  }

  /** Codex takes new arguments only together with "allow". */
  @Override
  ObjectNode runWith(ObjectNode arguments) {
    return specific(
        "PreToolUse",
        Json.object().put("permissionDecision", "allow").set("updatedInput", arguments));
  }

  @Override
  ToolOutput outputIn(JsonNode input, String tool) {
    JsonNode response = input.path("tool_response");
    String text = ToolOutput.textOf(response.has("content") ? response.path("content") : response);
    boolean failed =
        response.path("isError").asBoolean()
            || (!tool.equals("bash") && FAILED.matcher(text).lookingAt());
    return ToolOutput.withheldBy("block", text, failed);
  }
}
