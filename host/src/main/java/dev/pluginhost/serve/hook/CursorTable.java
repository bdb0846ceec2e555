package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Cursor's tools, for when it runs the command {@code hook claude} from Claude Code's settings. */
final class CursorTable extends HookTable {
  private static final List<ToolRow> TOOLS =
      List.of(
          ToolRow.of("bash", "Shell").readBy(ToolRow::inShell),
          ToolRow.of("read", "Read").renaming("file_path", "filePath"),
          ToolRow.of("write", "Write").renaming("file_path", "filePath"),
          ToolRow.of("edit", "Delete").renaming("file_path", "filePath"));

  CursorTable() {
    super("claude", Set.of(), List.of(HookEvent.of("preToolUse", Moment.BEFORE)), TOOLS);
  }

  /** Cursor does not say whose an MCP tool is, and the host's own must not be checked twice. */
  @Override
  Optional<ToolRow> toolIn(JsonNode input) {
    return input.path("tool_name").asText().startsWith("MCP:")
        ? Optional.empty()
        : super.toolIn(input);
  }

  @Override
  ToolOutput outputIn(JsonNode input, String tool) {
    throw new IllegalStateException("Cursor has no event after a call in this table");
  }
}
