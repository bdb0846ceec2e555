package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.ServerConfig;
import dev.pluginhost.upstream.network.Network;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Examines one project of a host. */
public final class Checkup {
  private static final String CORRECT_THE_FILE =
      "Correct the file at that position; saving it is enough.";

  private Checkup() {}

  public static List<Finding> of(HostClient host, ChosenProject project, Environment environment)
      throws IOException {
    List<Finding> plugins;
    JsonNode config;
    try {
      // First, since this waits for what was just saved, and plugins may add servers.
      plugins = PluginCheck.of(host);
      config = host.get("/api/config");
    } catch (CommandException notServed) {
      return List.of(Finding.fault("config", Text.of(notServed), CORRECT_THE_FILE));
    }
    List<String> warnings = config.path("warnings").valueStream().map(JsonNode::asText).toList();
    Optional<ProjectConfig> written = read(project, environment);
    List<ServerConfig> entries = written.map(it -> it.servers(List.of()).all()).orElse(List.of());
    List<Finding> servers = new ServerCheck(entries, warnings, new Network(environment)).of(host);
    List<Finding> findings = new ArrayList<>(List.of(ofConfig(config)));
    warnings.stream()
        .filter(warning -> servers.stream().noneMatch(it -> it.remedy().contains(warning)))
        .forEach(warning -> findings.add(Finding.warning("config", warning, "")));
    findings.addAll(plugins);
    findings.addAll(servers);
    if (written.isPresent()) {
      findings.addAll(RuleCheck.of(host, written.get()));
    }
    return findings;
  }

  /** The host has no rules for what a running OpenCode hands it, and shows no URL whole. */
  private static Optional<ProjectConfig> read(ChosenProject project, Environment environment) {
    boolean trusted =
        project.open().filter(scope -> scope.kind() == OpenScope.Kind.UNTRUSTED).isEmpty();
    try {
      return Optional.of(
          new ConfigFiles(environment, new Secrets(), project.directory(), trusted).load());
    } catch (ConfigException reportedByTheHost) {
      return Optional.empty();
    }
  }

  private static Finding ofConfig(JsonNode config) {
    return config.has("error")
        ? Finding.fault("config", config.path("error").asText(), CORRECT_THE_FILE)
        : Finding.ok("config", "read for " + config.at("/location/directory").asText());
  }
}
