package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.stream.Stream;

/** The agents whose hooks the host answers. */
public final class HookTables {
  public static final HookTable CLAUDE = new ClaudeTable();
  public static final HookTable CODEX = new CodexTable();
  public static final HookTable GEMINI = new GeminiTable();

  private static final HookTable CURSOR = new CursorTable();

  private HookTables() {}

  public static Optional<HookTable> named(String agent) {
    return Stream.of(CLAUDE, CODEX, GEMINI).filter(table -> table.agent().equals(agent)).findAny();
  }

  /** Cursor runs the commands among Claude Code's hooks too, with input of its own. */
  static HookTable ofSender(HookTable configured, JsonNode input) {
    return configured.equals(CLAUDE) && input.has("cursor_version") ? CURSOR : configured;
  }
}
