package dev.pluginhost.project;

import com.google.common.collect.Maps;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.ConfigFiles;
import java.util.Map;
import java.util.Optional;

/**
 * Whom a project is opened for.
 *
 * @param environmentId stands for {@code environment}; empty for the host's own
 * @param agent the word by which {@code install} knows the agent, if it is one
 * @param hook whether this is a command that the agent runs beside its MCP connection
 */
public record Visitor(
    String environmentId, Environment environment, Optional<String> agent, boolean hook) {
  /** Somebody who brings no environment, and so has the host's. */
  public static Visitor of(Environment hosts) {
    return new Visitor("", hosts, Optional.empty(), false);
  }

  /** Equal for equal visitors, and holds no variable. */
  String key() {
    return environmentId + " " + hook + " " + agent.orElse("");
  }

  ConfigFiles.Reader asReader() {
    return new ConfigFiles.Reader(
        environment, environmentId.isEmpty() ? environment : Inheritance.from(environment), agent);
  }

  /**
   * An agent may give its hooks variables that it keeps from its servers, such as {@code other}.
   */
  Visitor narrowedTo(Visitor other) {
    Map<String, String> common =
        Maps.filterKeys(
            environment.variables(),
            name -> other.environment.get(name).isPresent() || name.startsWith("OPENCODE_"));
    return new Visitor(
        environmentId,
        new Environment(common, environment.directory(), environment.os()),
        agent,
        hook);
  }
}
