package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.adopt.Dialect;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.serve.hook.HookTables;
import dev.pluginhost.upstream.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * An agent that the host can be installed into, and where its documentation puts user-wide config.
 */
enum Agent {
  OPENCODE("OpenCode", "opencode"),
  CLAUDE("Claude Code", "claude"),
  CODEX("Codex", "codex"),
  CURSOR("Cursor", "cursor"),
  VSCODE("VS Code", "code"),
  GEMINI("Gemini CLI", "gemini");

  /** Before an agent's first request. Longer than a host's start plus its wait for a first list. */
  static final Duration START_WAIT = Duration.ofSeconds(45);

  /** In place of an agent's own limit on a call, so that the server's timeout decides. */
  static final Duration CALL_LIMIT = Duration.ofDays(1);

  /** Gemini CLI passes these on anyway, and warns of an entry that sets one. */
  private static final Set<String> BASIC_VARIABLES = Set.of("HOME", "PATH", "USER", "USERPROFILE");

  private final String title;
  private final String executable;

  Agent(String title, String executable) {
    this.title = title;
    this.executable = executable;
  }

  String title() {
    return title;
  }

  /** Whether this machine has the agent's program, or its config. */
  boolean isPresent(Environment environment) {
    return Programs.find(executable, environment).isPresent()
        || Files.isDirectory(folder(environment));
  }

  Path folder(Environment environment) {
    Path home = environment.home();
    return switch (this) {
      case OPENCODE -> environment.openCodeConfig();
      case CLAUDE -> folderIn(environment, "CLAUDE_CONFIG_DIR").orElse(home.resolve(".claude"));
      case CODEX -> folderIn(environment, "CODEX_HOME").orElse(home.resolve(".codex"));
      case CURSOR -> home.resolve(".cursor");
      case VSCODE -> applicationData(environment).resolve("Code/User");
      case GEMINI -> folderIn(environment, "GEMINI_CLI_HOME").orElse(home).resolve(".gemini");
    };
  }

  /** None for OpenCode, whose bridge hands its servers over while it runs. */
  Optional<ServerList> servers(Environment environment) {
    Path folder = folder(environment);
    return Optional.ofNullable(
        switch (this) {
          case OPENCODE -> null;
          case CLAUDE ->
              new ServerList.InJson(
                  folderIn(environment, "CLAUDE_CONFIG_DIR")
                      .orElse(environment.home())
                      .resolve(".claude.json"),
                  "mcpServers");
          case CODEX -> new ServerList.InToml(folder.resolve("config.toml"));
          case CURSOR -> new ServerList.InJson(folder.resolve("mcp.json"), "mcpServers");
          case VSCODE -> new ServerList.InJson(folder.resolve("mcp.json"), "servers");
          case GEMINI -> new ServerList.InJson(folder.resolve("settings.json"), "mcpServers");
        });
  }

  /** What the agent puts before the name of each of the host's tools, where rules can see it. */
  String toolPrefix() {
    return switch (this) {
      case CLAUDE -> "mcp__plugin-host__";
      case CODEX -> "mcp__plugin_host__";
      case GEMINI -> "mcp_plugin-host_";
      case OPENCODE, CURSOR, VSCODE -> "";
    };
  }

  Dialect dialect() {
    return switch (this) {
      case CLAUDE -> Dialect.CLAUDE;
      case CODEX -> Dialect.CODEX;
      case GEMINI -> Dialect.GEMINI;
      case CURSOR, VSCODE -> Dialect.EDITOR;
      case OPENCODE -> throw new IllegalStateException("OpenCode has no servers to adopt");
    };
  }

  Optional<HookEntries> hooks(Environment environment, Program program) {
    Path file = folder(environment).resolve(this == CODEX ? "hooks.json" : "settings.json");
    return HookTables.named(toString())
        .map(table -> new HookEntries(file, table, program, environment));
  }

  /** What has to be in which files for this agent to run {@code program}: one addition a file. */
  List<Addition> additions(Environment environment, Program program) throws IOException {
    return additions(environment, program, program);
  }

  /** The same, where {@code relay} can run {@code attach}. */
  List<Addition> additions(Environment environment, Program program, Program relay)
      throws IOException {
    Optional<ServerList> servers = servers(environment);
    if (servers.isEmpty()) {
      return List.of(new BridgeFile(environment));
    }
    ServerList list = servers.get();
    List<Addition> parts = new ArrayList<>(List.of(entry(list, environment, relay)));
    List<OwnServer> adopted = new AdoptionStore(environment, this).takenFrom(list.file());
    if (!adopted.isEmpty()) {
      parts.add(new Adopted(list, adopted));
    }
    hooks(environment, program).ifPresent(parts::add);
    if (this == CLAUDE) {
      parts.add(
          new JsonDefault(
              folder(environment).resolve("settings.json"),
              List.of("env", "CLAUDE_CODE_MCP_STARTUP_WAIT_MS"),
              TextNode.valueOf(Long.toString(START_WAIT.toMillis()))));
    }
    Map<Path, Addition> byFile = new LinkedHashMap<>();
    parts.forEach(part -> byFile.merge(part.file(), part, Both::new));
    return List.copyOf(byFile.values());
  }

  /** The variables that the config needs, and that this agent passes on only if told to. */
  Set<String> withheldVariables(Environment environment) {
    Set<String> names = new TreeSet<>();
    if (this == CODEX || this == GEMINI) {
      names.addAll(OpenCodeConfigs.variablesFor(this, environment));
      names.add(Environment.TOKEN_VARIABLE);
      names.removeAll(BASIC_VARIABLES);
    }
    return names;
  }

  /** The word on the command line. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }

  private Addition entry(ServerList list, Environment environment, Program program) {
    Set<String> variables = withheldVariables(environment);
    if (this == CODEX) {
      return new CodexServer(list.file(), launch(program), variables);
    }
    ObjectNode defaults = Json.object();
    if (this == CLAUDE || this == GEMINI) {
      defaults.put("timeout", (int) CALL_LIMIT.toMillis());
    }
    variables.forEach(name -> defaults.withObjectProperty("env").put(name, "$" + name));
    ObjectNode typed = this == GEMINI ? Json.object() : Json.object().put("type", "stdio");
    return new JsonServer(list.file(), list.key(), typed.setAll(launch(program)), defaults);
  }

  private ObjectNode launch(Program program) {
    List<String> arguments = new ArrayList<>(program.argumentsTo("attach", "--agent", toString()));
    if (this == CURSOR) {
      arguments.addAll(List.of("--directory", "${workspaceFolder}"));
    }
    return Json.object()
        .put("command", program.java().toString())
        .set("args", PlainJson.tree(arguments));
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
