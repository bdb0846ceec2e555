package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.servers.McpCommand;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Connects to every server that is switched on. */
final class ServerCheck {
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

  private ServerCheck() {}

  static List<Finding> of(HostClient host) throws IOException {
    for (JsonNode server : host.get("/api/mcp").path("data")) {
      // Connecting would switch on what the user has switched off.
      if (!server.at("/status/status").asText().equals(ServerState.DISABLED.label())) {
        host.post(McpCommand.route(server.path("name").asText(), "connect"), Json.object());
      }
    }
    return host.get("/api/mcp")
        .path("data")
        .valueStream()
        .map(server -> judge("server " + server.path("name").asText(), server.path("status")))
        .toList();
  }

  private static Finding judge(String subject, JsonNode status) {
    String error = status.path("error").asText();
    Optional<String> remedy =
        REMEDIES.entrySet().stream()
            .filter(known -> error.contains(known.getKey()))
            .map(Map.Entry::getValue)
            .findFirst();
    return switch (ServerState.valueOf(Ascii.toUpperCase(status.path("status").asText()))) {
      case CONNECTED, IDLE -> Finding.ok(subject, status.path("tools").asInt() + " tools");
      case DISABLED -> Finding.ok(subject, error.isEmpty() ? "switched off" : error);
      case NEEDS_AUTH ->
          Finding.fault(
              subject,
              error,
              "Log in with \"plugin-host mcp auth\", or put valid credentials in its \"headers\".");
      case FAILED ->
          Finding.fault(
              subject,
              error,
              remedy.orElse("Correct its entry at that line; saving the file is enough."));
      case PENDING, DEGRADED ->
          Finding.fault(
              subject,
              error,
              remedy.orElse("\"plugin-host mcp logs\" shows what the server said."));
    };
  }
}
