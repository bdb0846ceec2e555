package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.adopt.NotAdoptableException;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.config.ManagedPreferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an agent's own rules and hooks say of a server, whose tools get other names when it is
 * adopted. A restriction must not lapse with that: the host takes it over, or the server stays.
 *
 * @param config the file that lists the agent's servers
 */
record AgentRules(Agent agent, Environment environment, JsonNode config) {
  /**
   * What goes with a server.
   *
   * @param deniedTools patterns of the server's own names
   * @param preapproved whether a rule allows some of its tools
   */
  record Carried(List<String> deniedTools, boolean preapproved) {
    static final Carried NOTHING = new Carried(List.of(), false);
  }

  Carried about(OwnServer server) throws NotAdoptableException, IOException {
    if (server.project().isEmpty() && isSwitchedOff(server.name())) {
      throw new NotAdoptableException("it is switched off");
    }
    return switch (agent) {
      case CLAUDE -> ofClaude(server);
      case CODEX -> ofCodex(server);
      case GEMINI -> ofGemini(server);
      case OPENCODE, CURSOR, VSCODE -> Carried.NOTHING;
    };
  }

  /** Whether the agent starts no server of this name, in any project. */
  boolean isSwitchedOff(String name) throws IOException {
    if (agent != Agent.GEMINI) {
      return agent == Agent.CODEX
          && !config.path(CodexConfig.SERVERS).path(name).path("enabled").asBoolean(true);
    }
    JsonNode switches = read(agent.folder(environment).resolve("mcp-server-enablement.json"));
    return has(config.at("/mcp/excluded"), name)
        || (!config.at("/mcp/allowed").isEmpty() && !has(config.at("/mcp/allowed"), name))
        || !switches.path(Ascii.toLowerCase(name)).path("enabled").asBoolean(true);
  }

  /** The directories in which Claude Code does not start a server of this name. */
  List<String> switchedOffIn(String name) {
    return config
        .path("projects")
        .propertyStream()
        .filter(project -> has(project.getValue().path("disabledMcpServers"), name))
        .map(Map.Entry::getKey)
        .toList();
  }

  private Carried ofClaude(OwnServer server) throws NotAdoptableException, IOException {
    String prefix = "mcp__" + server.name().replaceAll("[^\\w-]", "_");
    Pattern rule = Pattern.compile(Pattern.quote(prefix) + "(?:__([\\w*-]+)|\\*)?");
    Path users = agent.folder(environment).resolve("settings.json");
    List<String> denied = new ArrayList<>();
    boolean allowed = false;
    for (Path file : claudeSettings(users, server)) {
      JsonNode settings = read(file);
      JsonNode rules = settings.path("permissions");
      allowed |= mentions(rules.path("allow"), prefix);
      for (JsonNode deny : rules.path("deny")) {
        Matcher plain = rule.matcher(deny.asText());
        if (file.equals(users) && plain.matches()) {
          denied.add(plain.group(1) == null ? "*" : plain.group(1));
        } else {
          requireNoMention(deny, prefix, file);
        }
      }
      requireNoMention(rules.path("ask"), prefix, file);
      requireNoMention(settings.path("hooks"), prefix, file);
    }
    return new Carried(denied, allowed);
  }

  private Set<Path> claudeSettings(Path users, OwnServer server) throws IOException {
    Set<Path> files = new LinkedHashSet<>(List.of(users));
    files.addAll(ClaudeManagedSettings.on(environment.os()).files());
    for (Path project : projectsOf(server, config.path("projects"))) {
      files.add(project.resolve(".claude/settings.json"));
      files.add(project.resolve(".claude/settings.local.json"));
    }
    return files;
  }

  /** Where the server is used, as far as the agent has a record: the keys of {@code known}. */
  private List<Path> projectsOf(OwnServer server, JsonNode known) {
    Stream<String> names =
        server.project().isEmpty()
            ? Stream.concat(
                Stream.of(environment.directory().toString()),
                known.propertyStream().map(Map.Entry::getKey))
            : Stream.of(server.project());
    List<Path> projects = new ArrayList<>();
    for (String name : names.toList()) {
      try {
        projects.add(Path.of(name));
      } catch (InvalidPathException ofAnotherSystem) {
        // It has no settings here.
      }
    }
    return projects;
  }

  /** A project's file that changes the entry, or restricts its tools, would lose its hold. */
  private void requireNoProjectNames(
      OwnServer server, JsonNode known, String name, String key, String prefix)
      throws NotAdoptableException, IOException {
    for (Path project : projectsOf(server, known)) {
      Path file = project.resolve(name);
      if (!file.startsWith(agent.folder(environment))) {
        JsonNode settings = read(file);
        if (settings.path(key).has(server.name())
            || has(settings.at("/mcp/excluded"), server.name())) {
          throw new NotAdoptableException(
              file + " has settings for it, which would no longer apply");
        }
        requireNoMention(settings, prefix, file);
      }
    }
  }

  private Carried ofCodex(OwnServer server) throws NotAdoptableException, IOException {
    Path folder = agent.folder(environment);
    for (String name : List.of(server.name(), server.name().replaceAll("\\W", "_"))) {
      requireNoMention(
          read(folder.resolve("hooks.json")), "mcp__" + name, folder.resolve("hooks.json"));
      requireNoMention(config.path("hooks"), "mcp__" + name, folder.resolve("config.toml"));
    }
    requireNoProjectNames(
        server,
        config.path("projects"),
        ".codex/config.toml",
        CodexConfig.SERVERS,
        "mcp__" + server.name());
    return Carried.NOTHING;
  }

  private Carried ofGemini(OwnServer server) throws NotAdoptableException, IOException {
    Path folder = agent.folder(environment);
    String prefix = "mcp_" + server.name();
    requireNoMention(config.path("hooks"), prefix, folder.resolve("settings.json"));
    requireNoMention(config.at("/tools/exclude"), prefix, folder.resolve("settings.json"));
    requireNoProjectNames(
        server,
        read(folder.resolve("trustedFolders.json")),
        ".gemini/settings.json",
        "mcpServers",
        prefix);
    boolean allowed = mentions(config.at("/tools/allowed"), prefix);
    for (Path file : policyFiles(folder.resolve("policies"))) {
      for (JsonNode rule : read(file).path("rule")) {
        String owner = rule.path("mcpName").asText();
        boolean ofAnyServer = owner.equals("*") && !isEveryTool(rule.path("toolName"));
        if (owner.equals(server.name()) || ofAnyServer || mayName(rule, prefix)) {
          if (!rule.path("decision").asText().equals("allow")) {
            throw namedIn(file);
          }
          allowed = true;
        }
      }
    }
    return new Carried(List.of(), allowed);
  }

  private static List<Path> policyFiles(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".toml")).sorted().toList();
    }
  }

  private static boolean isEveryTool(JsonNode names) {
    return names.isMissingNode() || names.asText().equals("*");
  }

  private void requireNoMention(JsonNode rules, String prefix, Path file)
      throws NotAdoptableException {
    if (mayName(rules, prefix)) {
      throw namedIn(file);
    }
  }

  private boolean mayName(JsonNode rules, String prefix) {
    String start = prefix + (agent == Agent.GEMINI ? "_" : "__");
    return mentions(rules, prefix) || new ToolPatterns(start, agent.toolPrefix()).mayLapseIn(rules);
  }

  private static NotAdoptableException namedIn(Path file) {
    return new NotAdoptableException(
        "a rule or hook in " + file + " names its tools, and would no longer apply");
  }

  private static boolean mentions(JsonNode rules, String prefix) {
    return Pattern.compile(Pattern.quote(prefix) + "(?![A-Za-z0-9-])")
        .matcher(rules.toString())
        .find();
  }

  private static boolean has(JsonNode list, String name) {
    return list.valueStream().anyMatch(item -> item.asText().equalsIgnoreCase(name));
  }

  private static JsonNode read(Path file) throws IOException {
    if (file.toString().endsWith(".plist")) {
      return Json.parse(ManagedPreferences.readAsJson(file).orElse("{}"));
    }
    return file.toString().endsWith(".toml")
        ? TextFile.parse(file, CodexConfig::parse).root()
        : TextFile.parse(file, JsonText::parse).at(List.of());
  }
}
