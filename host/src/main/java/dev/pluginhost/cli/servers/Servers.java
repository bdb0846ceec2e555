package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Suggestions;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A project's servers at one moment, as {@code GET /api/mcp} has them. */
record Servers(JsonNode body) {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  static Servers of(HostClient project) throws IOException {
    return new Servers(project.get("/api/mcp"));
  }

  /** Once an edit of the config that was just saved has been applied. */
  static Servers caughtUp(HostClient project) throws IOException {
    return new Servers(project.get("/api/mcp?wait=true"));
  }

  /** A server that has just been added, once it has connected, failed or taken a while. */
  static Optional<JsonNode> onceTried(HostClient project, String name) throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Optional<JsonNode> server = caughtUp(project).find(name);
    while (server.filter(one -> isIn(ServerState.PENDING, one)).isPresent()
        && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      server = of(project).find(name);
    }
    return server;
  }

  static boolean isIn(ServerState state, JsonNode server) {
    return server.at("/status/status").asText().equals(state.label());
  }

  static CommandException notFound(String name, Collection<String> names) {
    return new CommandException(
        CommandException.FAILED, "MCP server not found: " + name + Suggestions.among(name, names));
  }

  List<JsonNode> all() {
    return body.path("data").valueStream().toList();
  }

  List<String> names() {
    return all().stream().map(server -> server.path("name").asText()).toList();
  }

  Optional<JsonNode> find(String name) {
    return all().stream().filter(server -> server.path("name").asText().equals(name)).findFirst();
  }

  JsonNode get(String name) {
    return find(name).orElseThrow(() -> notFound(name, names()));
  }

  /** The rows of {@code GET /api/config} that make up one server's entry. */
  List<JsonNode> valuesOf(String name, HostClient project) throws IOException {
    // The keys of a server "a.b" begin as those of a server "a" do.
    List<String> longer = names().stream().filter(other -> other.startsWith(name + ".")).toList();
    return project
        .get("/api/config")
        .path("data")
        .valueStream()
        .filter(row -> isOf(name, row) && longer.stream().noneMatch(other -> isOf(other, row)))
        .toList();
  }

  private static boolean isOf(String server, JsonNode row) {
    return (row.path("key").asText() + ".").startsWith("mcp." + server + ".");
  }
}
