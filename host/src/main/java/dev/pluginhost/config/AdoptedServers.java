package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The servers that {@code install --adopt} has moved out of one agent's config. The file has them
 * in OpenCode's shape under {@code mcp}, and those of one project under {@code projects.DIR.mcp}.
 */
public record AdoptedServers(Environment environment, String agent) {
  public static final int FORMAT = 1;

  /** The key of an entry that lists variables which its server gets if they are set. */
  public static final String PASSED = "env_vars";

  private static final List<String> AGENTS =
      List.of("claude", "codex", "cursor", "vscode", "gemini");

  static List<AdoptedServers> ofEveryAgent(Environment environment) {
    return AGENTS.stream().map(agent -> new AdoptedServers(environment, agent)).toList();
  }

  public Path file() {
    return environment.data().resolve("adopted").resolve(agent + ".json");
  }

  /** The entries for everywhere, and then those for {@code directory}. */
  List<Layer> read(Path directory, Findings findings) throws ConfigException {
    Optional<Layer> file =
        Layer.read(new ConfigSources.Source.File(file()), environment, directory, findings);
    if (file.isEmpty()) {
      return List.of();
    }
    ConfigValue document = file.get().document();
    if (document.get("version").json().asInt() > FORMAT) {
      throw new ConfigException(file() + " was written by a newer plugin-host");
    }
    return Stream.of(
            document.without("version", "projects"), partFor(directory, document.get("projects")))
        .filter(part -> part.json().isObject())
        .map(part -> new Layer(withPassedVariables(part, findings), file.get().base()))
        .toList();
  }

  /** Spells out each entry's {@link #PASSED} in its {@code environment}. */
  private ConfigValue withPassedVariables(ConfigValue part, Findings findings) {
    ConfigValue spelt = part;
    for (Map.Entry<String, ConfigValue> server : part.get("mcp").fields().entrySet()) {
      ConfigValue entry = server.getValue();
      if (entry.has(PASSED)) {
        ObjectNode passed = Json.object();
        for (String name : entry.get(PASSED).json().valueStream().map(JsonNode::asText).toList()) {
          findings.variables.add(name);
          Optional.ofNullable(environment.variables().get(name))
              .ifPresent(
                  value -> passed.set(name, new SubstitutedText(value, "{env:" + name + "}")));
        }
        ConfigValue all = entry.as(passed).overlaidWith(entry.get("environment"));
        spelt =
            spelt.with(
                "mcp",
                spelt
                    .get("mcp")
                    .with(server.getKey(), entry.without(PASSED).with("environment", all)));
      }
    }
    return spelt;
  }

  private static ConfigValue partFor(Path directory, ConfigValue projects) {
    Optional<Path> repository =
        Stream.iterate(directory, Objects::nonNull, Path::getParent)
            .filter(folder -> Files.exists(folder.resolve(".git")))
            .findFirst();
    // Claude Code files a project under the root of its repository, with slashes on any system.
    return Stream.of(
            Optional.of(directory), repository, repository.flatMap(AdoptedServers::mainWorktreeOf))
        .flatMap(Optional::stream)
        .map(folder -> projects.get(folder.toString().replace(File.separatorChar, '/')))
        .filter(ConfigValue::isPresent)
        .findFirst()
        .orElse(projects.get(""));
  }

  /** Only if that repository links back, since anybody's folder can claim to be its worktree. */
  private static Optional<Path> mainWorktreeOf(Path worktree) {
    Path link = worktree.resolve(".git");
    if (!Files.isRegularFile(link)) {
      return Optional.empty();
    }
    try {
      Path own =
          worktree.resolve(ConfigText.read(link).orElse("").replaceFirst("^gitdir:", "").strip());
      Path back = own.resolve(ConfigText.read(own.resolve("gitdir")).orElse("").strip());
      return Files.isSameFile(back, link)
              && own.toRealPath().resolve("../..").normalize().endsWith(".git")
          ? Optional.of(own.resolve("../../..").toRealPath())
          : Optional.empty();
    } catch (IOException | InvalidPathException noWorktree) {
      return Optional.empty();
    }
  }
}
