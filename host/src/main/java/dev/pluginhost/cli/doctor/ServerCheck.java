package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.servers.McpCommand;
import dev.pluginhost.config.ServerConfig;
import dev.pluginhost.upstream.network.Network;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Connects to every server that is switched on. */
final class ServerCheck {
  private static final String NO_TLS =
      "That port speaks plain HTTP. Write http:// in its \"url\", or give the port that serves https.";

  /** What to do about a server, by a pattern in its error. The first that occurs counts. */
  private static final Map<String, String> REMEDIES =
      ImmutableMap.<String, String>builder()
          .put(
              "no transport handles",
              "Correct the scheme in its \"url\", or put the plugin for that transport in the plugins folder.")
          .put(
              "was not found, or is not executable",
              "Install the program, or give its full path in \"command\". The PATH that counts is the host's.")
          .put("the working directory", "Create the directory, or correct \"cwd\".")
          .put(
              "the process exited",
              "Run its command in a terminal. Its output usually names what it lacks, such as a variable in \"environment\".")
          .put(
              "did not finish within \\d{1,3} ms",
              "Raise its \"timeout\", which is in milliseconds: 30000 is 30 seconds.")
          .put(
              "did not finish within",
              "Check that it is an MCP server and waits for no input. If it is only slow, raise its \"timeout\".")
          .put("does not speak TLS", NO_TLS)
          .put(
              "name does not resolve",
              "Correct the host name in its \"url\", or check the network.")
          .put(
              "its certificate",
              "Trust the certificate in one of those ways, or use a name that it has.")
          .put("was not reached", "Start the server, or correct its \"url\". Check the network.")
          .put(
              "the connection broke",
              "Check the port in its \"url\". If that port serves TLS, write https://.")
          .put(
              "answered HTTP",
              "Check that \"url\" is the MCP endpoint, which often ends in /mcp or /sse, and check its \"headers\".")
          .buildOrThrow();

  private final List<ServerConfig> entries;
  private final List<String> configWarnings;
  private final Network network;

  ServerCheck(List<ServerConfig> entries, List<String> configWarnings, Network network) {
    this.entries = entries;
    this.configWarnings = configWarnings;
    this.network = network;
  }

  List<Finding> of(HostClient host) throws IOException {
    for (JsonNode server : host.get("/api/mcp").path("data")) {
      // Connecting would switch on what the user has switched off.
      if (!server.at("/status/status").asText().equals(ServerState.DISABLED.label())) {
        host.post(McpCommand.route(server.path("name").asText(), "connect"), Json.object());
      }
    }
    return host.get("/api/mcp")
        .path("data")
        .valueStream()
        .map(server -> judge(server.path("name").asText(), server.path("status")))
        .toList();
  }

  /** A slip in its entry is the likeliest cause of a failure. */
  private Optional<String> slipsOf(String name) {
    List<String> slips =
        configWarnings.stream()
            .filter(warning -> warning.contains(": server \"" + name + "\": "))
            .filter(warning -> !warning.contains(" works here, "))
            .toList();
    return slips.isEmpty() ? Optional.empty() : Optional.of(String.join(". ", slips) + ".");
  }

  private boolean hasHttpsToPlainPort(String name) {
    return entries.stream()
        .anyMatch(
            entry ->
                entry.name().equals(name)
                    && entry instanceof ServerConfig.Valid valid
                    && valid.launch().endpoint() instanceof Endpoint.Remote remote
                    && PlainPort.isBehind(remote.url(), network));
  }

  private static Optional<String> remedyFor(String error) {
    return REMEDIES.entrySet().stream()
        .filter(known -> Pattern.compile(known.getKey()).matcher(error).find())
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private Finding judge(String name, JsonNode status) {
    String subject = "server " + name;
    String error = status.path("error").asText();
    Optional<String> slips = slipsOf(name);
    Optional<String> remedy = slips.or(() -> remedyFor(error));
    return switch (ServerState.valueOf(Ascii.toUpperCase(status.path("status").asText()))) {
      case CONNECTED, IDLE -> Finding.ok(subject, status.path("tools").asInt() + " tools");
      case DISABLED -> Finding.ok(subject, error.isEmpty() ? "switched off" : error);
      case NEEDS_AUTH ->
          Finding.fault(
              subject,
              error,
              slips.orElse(
                  "Log in with \"plugin-host mcp auth\", or put valid credentials in its \"headers\"."));
      case FAILED ->
          Finding.fault(
              subject,
              error,
              remedy.orElse("Correct its entry at that line; saving the file is enough."));
      case PENDING, DEGRADED ->
          Finding.fault(
              subject,
              error,
              hasHttpsToPlainPort(name)
                  ? NO_TLS
                  : remedy.orElse("\"plugin-host logs " + name + "\" shows what the server said."));
    };
  }
}
