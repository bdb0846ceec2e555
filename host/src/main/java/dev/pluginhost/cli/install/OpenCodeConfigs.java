package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.RealPaths;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.cli.adopt.NotAdoptableException;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.Policies;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.project.TrustedDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code install} must know of the config that the host will run for an agent. */
final class OpenCodeConfigs {
  private static final Pattern VARIABLE = Pattern.compile("\\{env:(\\w+)(?::-[^}]*)?}");

  /** No agent has this name, so its config has no adopted servers. */
  private static final String NOBODY = "";

  private OpenCodeConfigs() {}

  /** The variables that the global config and the trusted projects name, for this agent. */
  static Set<String> variablesFor(Agent agent, Environment environment) {
    Set<String> names =
        new TreeSet<>(variablesIn(environment.directory(), false, agent, environment));
    for (Path project : new TrustedDirectories(environment).all()) {
      names.addAll(variablesIn(project, true, agent, environment));
      if (RealPaths.isWithin(environment.directory(), project)) {
        names.addAll(variablesIn(environment.directory(), true, agent, environment));
      }
    }
    names.removeIf(name -> !name.matches("[A-Za-z_]\\w*"));
    return names;
  }

  /** An entry of the same name there would take the place of {@code entry}, or change it. */
  static void requireRoomFor(OwnServer server, ObjectNode entry, Environment environment)
      throws NotAdoptableException, ConfigException, IOException {
    Path directory =
        server.project().isEmpty()
            ? environment.directory()
            : environment.directory().resolve(server.project());
    boolean trusted =
        !server.project().isEmpty()
            && new TrustedDirectories(environment).sourceOfTrust(directory).isPresent();
    ProjectConfig config = load(directory, trusted, NOBODY, environment);
    JsonNode other = config.plugins().document().path("mcp").path(server.name());
    if (!other.path("enabled").asBoolean(true)
        || new Policies(config.policies()).denyingServer(server.name()).isPresent()) {
      throw new NotAdoptableException("your OpenCode config switches a server of that name off");
    }
    boolean elsewhere =
        (other.has("command") && !entry.has("command")) || (other.has("url") && !entry.has("url"));
    if (elsewhere
        || Stream.of("command", "url", "cwd", "environment", "headers")
            .anyMatch(key -> differs(entry.path(key), other.path(key), environment))) {
      throw new NotAdoptableException("your OpenCode config has another server of that name");
    }
  }

  /** Whether both say something, and not the same. */
  private static boolean differs(JsonNode own, JsonNode other, Environment environment) {
    if (own.isMissingNode() || other.isMissingNode()) {
      return false;
    }
    if (own.isObject()) {
      return own.propertyStream()
          .anyMatch(field -> differs(field.getValue(), other.path(field.getKey()), environment));
    }
    if (own.isArray()) {
      return own.size() != other.size()
          || IntStream.range(0, own.size())
              .anyMatch(i -> differs(own.path(i), other.path(i), environment));
    }
    return !VARIABLE
        .matcher(own.asText())
        .replaceAll(found -> Matcher.quoteReplacement(environment.get(found.group(1)).orElse("")))
        .equals(other.asText());
  }

  private static Set<String> variablesIn(
      Path directory, boolean trusted, Agent agent, Environment environment) {
    try {
      return load(directory, trusted, agent.toString(), environment).namedVariables();
    } catch (ConfigException reportedByTheHost) {
      return Set.of();
    }
  }

  private static ProjectConfig load(
      Path directory, boolean trusted, String agent, Environment environment)
      throws ConfigException {
    return new ConfigFiles(
            new ConfigFiles.Reader(environment, environment, Optional.of(agent)),
            new Secrets(),
            directory,
            trusted)
        .load();
  }
}
