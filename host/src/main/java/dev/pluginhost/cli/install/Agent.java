package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.hook.HookTables;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * An agent that the host can be installed into, and where its documentation puts user-wide config.
 */
enum Agent {
  OPENCODE("OpenCode"),
  CLAUDE("Claude Code"),
  CODEX("Codex"),
  CURSOR("Cursor"),
  VSCODE("VS Code"),
  GEMINI("Gemini CLI");

  private final String title;

  Agent(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  /** What has to be in which files for this agent to run {@code program}. */
  List<Addition> additions(Environment environment, Program program) {
    return additions(environment, program, program);
  }

  /** The same, where {@code relay} runs {@code attach}. */
  List<Addition> additions(Environment environment, Program program, Program relay) {
    Path home = environment.home();
    // Only attach in Java answers the tool that hooks call.
    ObjectNode attach = server(this == VSCODE ? relay : program, "attach");
    ObjectNode typed = Json.object().put("type", "stdio").setAll(attach);
    return switch (this) {
      case OPENCODE -> List.of(new BridgeFile(environment));
      case CLAUDE -> {
        Optional<Path> folder = folderIn(environment, "CLAUDE_CONFIG_DIR");
        yield List.of(
            new JsonServer(folder.orElse(home).resolve(".claude.json"), "mcpServers", typed),
            new HookEntries(
                folder.orElse(home.resolve(".claude")).resolve("settings.json"),
                HookTables.CLAUDE,
                program,
                environment));
      }
      case CODEX -> {
        Path folder = folderIn(environment, "CODEX_HOME").orElse(home.resolve(".codex"));
        yield List.of(
            new CodexServer(folder.resolve("config.toml"), attach),
            new HookEntries(folder.resolve("hooks.json"), HookTables.CODEX, program, environment));
      }
      case CURSOR ->
          List.of(
              new JsonServer(
                  home.resolve(".cursor/mcp.json"),
                  "mcpServers",
                  typed.setAll(server(relay, "attach", "--directory", "${workspaceFolder}"))));
      case VSCODE ->
          List.of(
              new JsonServer(
                  applicationData(environment).resolve("Code/User/mcp.json"), "servers", typed));
      case GEMINI -> {
        Path file =
            folderIn(environment, "GEMINI_CLI_HOME").orElse(home).resolve(".gemini/settings.json");
        yield List.of(
            new Both(
                new JsonServer(file, "mcpServers", attach),
                new HookEntries(file, HookTables.GEMINI, program, environment)));
      }
    };
  }

  /** The word on the command line. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }

  private static ObjectNode server(Program program, String... command) {
    return Json.object()
        .put("command", program.java().toString())
        .set("args", PlainJson.tree(program.argumentsTo(command)));
  }

  private static Path applicationData(Environment environment) {
    Path home = environment.home();
    return switch (environment.os()) {
      case LINUX -> folderIn(environment, "XDG_CONFIG_HOME").orElse(home.resolve(".config"));
      case MAC -> home.resolve("Library/Application Support");
      case WINDOWS -> folderIn(environment, "APPDATA").orElse(home.resolve("AppData/Roaming"));
    };
  }

  private static Optional<Path> folderIn(Environment environment, String variable) {
    return environment
        .get(variable)
        .map(path -> environment.resolve(environment.directory(), path));
  }
}
