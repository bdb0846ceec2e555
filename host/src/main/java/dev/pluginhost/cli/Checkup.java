package dev.pluginhost.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.servers.McpCommand;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Examines one project of a host. */
final class Checkup {
  enum Verdict {
    OK,
    WARNING,
    FAULT
  }

  /** {@code remedy} is empty if there is nothing to mend. */
  record Finding(Verdict verdict, String subject, String detail, String remedy) {
    ObjectNode toJson() {
      return Json.object()
          .put("verdict", Ascii.toLowerCase(verdict.name()))
          .put("subject", subject)
          .put("detail", detail)
          .put("remedy", remedy);
    }
  }

  /** What to do about a server, by a phrase of its error. The first that occurs counts. */
  private static final Map<String, String> REMEDIES =
      ImmutableMap.of(
          "no transport handles",
              "Correct the scheme in its \"url\", or put the plugin for that transport in the plugins folder.",
          "was not found, or is not executable",
              "Install the program, or give its full path in \"command\". The PATH that counts is the host's.",
          "the working directory", "Create the directory, or correct \"cwd\".",
          "the process exited",
              "Run its command in a terminal. Its output usually names what it lacks, such as a variable in \"environment\".",
          "did not finish within",
              "Check that it is an MCP server and waits for no input. If it is only slow, raise its \"timeout\".",
          "was not reached",
              "Start the server, or correct its \"url\". Check the network, and its certificate.",
          "answered HTTP",
              "Check that \"url\" is the MCP endpoint, which often ends in /mcp or /sse, and check its \"headers\".");

  private final HostClient host;
  private final List<Finding> findings = new ArrayList<>();

  private Checkup(HostClient host) {
    this.host = host;
  }

  static List<Finding> of(HostClient host) throws IOException {
    Checkup checkup = new Checkup(host);
    if (checkup.config()) {
      host.get("/api/plugin?wait=true").path("data").forEach(checkup::plugin);
      checkup.servers();
    }
    return checkup.findings;
  }

  /** Returns whether the project is served at all. */
  private boolean config() throws IOException {
    String remedy = "Correct the file at that position; saving it is enough.";
    JsonNode config;
    try {
      config = host.get("/api/config");
    } catch (CommandException notServed) {
      findings.add(new Finding(Verdict.FAULT, "config", Text.of(notServed), remedy));
      return false;
    }
    findings.add(
        config.has("error")
            ? new Finding(Verdict.FAULT, "config", config.path("error").asText(), remedy)
            : new Finding(
                Verdict.OK, "config", "read for " + config.at("/location/directory").asText(), ""));
    config
        .path("warnings")
        .forEach(
            warning -> findings.add(new Finding(Verdict.WARNING, "config", warning.asText(), "")));
    return true;
  }

  private void plugin(JsonNode plugin) {
    String subject = "plugin " + plugin.path("id").asText();
    JsonNode state = plugin.path("state");
    String source = plugin.at("/source/path").asText(plugin.at("/source/target").asText());
    findings.add(
        state.has("error")
            ? new Finding(
                Verdict.FAULT,
                subject,
                state.path("error").asText(),
                "Correct, update or remove " + source + "; the change applies at once.")
            : new Finding(Verdict.OK, subject, state.path("status").asText(), ""));
  }

  private void servers() throws IOException {
    for (JsonNode server : host.get("/api/mcp").path("data")) {
      // Connecting would switch on what the user has switched off.
      if (!server.at("/status/status").asText().equals(ServerState.DISABLED.label())) {
        host.post(McpCommand.route(server.path("name").asText(), "connect"), Json.object());
      }
    }
    host.get("/api/mcp")
        .path("data")
        .forEach(
            server ->
                findings.add(
                    judge("server " + server.path("name").asText(), server.path("status"))));
  }

  private static Finding judge(String subject, JsonNode status) {
    String error = status.path("error").asText();
    Optional<String> remedy =
        REMEDIES.entrySet().stream()
            .filter(known -> error.contains(known.getKey()))
            .map(Map.Entry::getValue)
            .findFirst();
    return switch (ServerState.valueOf(Ascii.toUpperCase(status.path("status").asText()))) {
      case CONNECTED, IDLE ->
          new Finding(Verdict.OK, subject, status.path("tools").asInt() + " tools", "");
      case DISABLED ->
          new Finding(Verdict.OK, subject, error.isEmpty() ? "switched off" : error, "");
      case NEEDS_AUTH ->
          new Finding(
              Verdict.FAULT,
              subject,
              error,
              "Log in with \"plugin-host mcp auth\", or put valid credentials in its \"headers\".");
      case FAILED ->
          new Finding(
              Verdict.FAULT,
              subject,
              error,
              remedy.orElse("Correct its entry at that line; saving the file is enough."));
      case PENDING, DEGRADED ->
          new Finding(
              Verdict.FAULT,
              subject,
              error,
              remedy.orElse("\"plugin-host mcp logs\" shows what the server said."));
    };
  }
}
