package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Examines one project of a host. */
public final class Checkup {
  private static final String CORRECT_THE_FILE =
      "Correct the file at that position; saving it is enough.";

  private Checkup() {}

  public static List<Finding> of(HostClient host) throws IOException {
    JsonNode config;
    try {
      config = host.get("/api/config");
    } catch (CommandException notServed) {
      return List.of(Finding.fault("config", Text.of(notServed), CORRECT_THE_FILE));
    }
    List<Finding> findings = new ArrayList<>(ofConfig(config));
    findings.addAll(PluginCheck.of(host));
    findings.addAll(ServerCheck.of(host));
    return findings;
  }

  private static List<Finding> ofConfig(JsonNode config) {
    List<Finding> findings = new ArrayList<>();
    findings.add(
        config.has("error")
            ? Finding.fault("config", config.path("error").asText(), CORRECT_THE_FILE)
            : Finding.ok("config", "read for " + config.at("/location/directory").asText()));
    config
        .path("warnings")
        .forEach(warning -> findings.add(Finding.warning("config", warning.asText(), "")));
    return findings;
  }
}
