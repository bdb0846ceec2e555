package dev.pluginhost.cli.attach;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableBiMap;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of Claude Code's tools, as plugins that were written for OpenCode know it.
 *
 * @param name OpenCode's name for it
 * @param renamed OpenCode's name for each argument that Claude Code calls otherwise
 */
record ClaudeTool(String name, ImmutableBiMap<String, String> renamed, boolean isServedByHost) {
  private static final Pattern MCP_TOOL = Pattern.compile("mcp__(.+?)__(.+)");
  private static final String SHELL = "bash";
  private static final String SHELL_DIRECTORY = "workdir";

  static ClaudeTool named(String name) {
    Matcher mcp = MCP_TOOL.matcher(name);
    if (mcp.matches()) {
      // The host runs the hooks for its own tools when the call arrives.
      return new ClaudeTool(
          mcp.group(1) + "_" + mcp.group(2),
          ImmutableBiMap.of(),
          mcp.group(1).equals(HostIdentity.NAME));
    }
    return switch (name) {
      case "Bash", "PowerShell" -> builtIn(SHELL, Map.of());
      case "Read", "Write" -> builtIn(Ascii.toLowerCase(name), Map.of("file_path", "filePath"));
      case "Edit", "MultiEdit" ->
          builtIn(
              "edit",
              Map.of(
                  "file_path", "filePath",
                  "old_string", "oldString",
                  "new_string", "newString",
                  "replace_all", "replaceAll"));
      case "NotebookEdit" ->
          builtIn("edit", Map.of("notebook_path", "filePath", "new_source", "newString"));
      case "Grep" -> builtIn("grep", Map.of("glob", "include"));
      case "LS" -> builtIn("list", Map.of());
      case "Agent" -> builtIn("task", Map.of());
      case "AskUserQuestion" -> builtIn("question", Map.of());
      case "Skill" -> builtIn("skill", Map.of("skill", "name"));
      default -> builtIn(Ascii.toLowerCase(name), Map.of());
    };
  }

  /** Claude Code's shell keeps its directory between calls, where OpenCode's is told each time. */
  ObjectNode toOpenCode(ObjectNode arguments, Path cwd, Path project) {
    ObjectNode mapped = rename(arguments, renamed);
    return name.equals(SHELL) && !cwd.equals(project)
        ? mapped.put(SHELL_DIRECTORY, cwd.toString())
        : mapped;
  }

  ObjectNode toClaude(ObjectNode arguments) {
    ObjectNode mapped = rename(arguments, renamed.inverse());
    return name.equals(SHELL) ? mapped.without(SHELL_DIRECTORY) : mapped;
  }

  private static ClaudeTool builtIn(String name, Map<String, String> renamed) {
    return new ClaudeTool(name, ImmutableBiMap.copyOf(renamed), false);
  }

  private static ObjectNode rename(ObjectNode arguments, Map<String, String> names) {
    ObjectNode mapped = Json.object();
    arguments
        .properties()
        .forEach(
            field ->
                mapped.set(names.getOrDefault(field.getKey(), field.getKey()), field.getValue()));
    return mapped;
  }
}
