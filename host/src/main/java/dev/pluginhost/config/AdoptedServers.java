package dev.pluginhost.config;

import dev.pluginhost.base.platform.Environment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The servers that {@code install --adopt} has moved out of one agent's config. The file has them
 * in OpenCode's shape under {@code mcp}, and those of one project under {@code projects.DIR.mcp}.
 */
public record AdoptedServers(Environment environment, String agent) {
  public static final int FORMAT = 1;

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
            document.without("version", "projects"),
            document.get("projects").get(projectOf(directory)))
        .filter(part -> part.json().isObject())
        .map(part -> new Layer(part, file.get().base()))
        .toList();
  }

  /** Claude Code files a project under the root of its repository, with slashes on any system. */
  private static String projectOf(Path directory) {
    return Stream.iterate(directory, Objects::nonNull, Path::getParent)
        .filter(folder -> Files.exists(folder.resolve(".git")))
        .findFirst()
        .orElse(directory)
        .toString()
        .replace(File.separatorChar, '/');
  }
}
