package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.upstream.oauth.LoginCommands;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code mcp}: shows and steers a project's servers. */
@Command(description = "Show and steer MCP servers.")
public final class McpCommand {
  @Command(
      aliases = "ls",
      description = "Show each server's state, tools, restarts, next retry and last error.")
  int list(@Mixin HostOptions options) throws IOException {
    try (ProjectSession project = options.project().reach()) {
      project.awaitStart();
      return list(options, project);
    }
  }

  private static int list(HostOptions options, ProjectSession project) throws IOException {
    JsonNode body = project.client().get("/api/mcp");
    JsonNode rejectedEdit = project.client().get("/api/config").path("error");
    if (rejectedEdit.isTextual()) {
      options
          .shell()
          .err()
          .println("The last good config is in service: " + Text.oneLine(rejectedEdit.asText()));
    }
    if (options.json()) {
      options.shell().printJson(body);
    } else if (body.path("data").isEmpty()) {
      options
          .shell()
          .print("No MCP servers are configured for " + body.at("/location/directory").asText());
    } else {
      options.shell().print(project.title());
      printServers(options.shell(), body.path("data").valueStream().toList());
    }
    return 0;
  }

  @Command(description = "Switch a server on, and connect it now.")
  int connect(@Mixin HostOptions options, @Parameters(paramLabel = "SERVER") String server)
      throws IOException {
    return command(options, server, "connect", ServerState.CONNECTED);
  }

  @Command(description = "Switch a server off, until it is connected again or the host restarts.")
  int disconnect(@Mixin HostOptions options, @Parameters(paramLabel = "SERVER") String server)
      throws IOException {
    return command(options, server, "disconnect", ServerState.DISABLED);
  }

  @Command(description = "Replace a server's connection. Calls under way finish on the old one.")
  int restart(@Mixin HostOptions options, @Parameters(paramLabel = "SERVER") String server)
      throws IOException {
    return command(options, server, "restart", ServerState.CONNECTED);
  }

  @Command(description = "Print the last lines of a server's output.")
  int logs(@Mixin HostOptions options, @Parameters(paramLabel = "SERVER") String server)
      throws IOException {
    JsonNode body = options.project().running().client().get(route(server, "logs"));
    if (options.json()) {
      options.shell().printJson(body);
    } else {
      body.path("data").forEach(line -> options.shell().print(line.asText()));
    }
    return 0;
  }

  @Command(description = "Log in to a remote server with OAuth.")
  int auth(
      @Mixin HostOptions options,
      @Option(names = "--no-browser", description = "Only print the address to log in at.")
          boolean noBrowser,
      @Parameters(paramLabel = "SERVER", description = "Its name or URL.") String server)
      throws IOException, ConfigException {
    Shell shell = options.shell();
    LoginCommands commands = new LoginCommands(shell.environment());
    Endpoint.Remote remote = commands.find(server, options.directory());
    List<String> scopes =
        commands.login(remote, !noBrowser, options.json() ? shell.err() : shell.out());
    reconnect(options, remote.name(), ServerState.NEEDS_AUTH);
    if (options.json()) {
      shell.printJson(
          Json.object().put("name", remote.name()).set("scopes", PlainJson.tree(scopes)));
    } else {
      shell.print("Logged in to " + remote.name());
    }
    return 0;
  }

  @Command(description = "Forget the login to a remote server.")
  int logout(
      @Mixin HostOptions options,
      @Parameters(paramLabel = "SERVER", description = "Its name or URL.") String server)
      throws IOException, ConfigException {
    Shell shell = options.shell();
    LoginCommands commands = new LoginCommands(shell.environment());
    Endpoint.Remote remote = commands.find(server, options.directory());
    boolean removed = commands.logout(remote);
    if (removed) {
      reconnect(options, remote.name(), ServerState.CONNECTED);
    }
    if (options.json()) {
      shell.printJson(Json.object().put("name", remote.name()).put("removed", removed));
    } else {
      shell.print((removed ? "Logged out of " : "There was no login to ") + remote.name());
    }
    return 0;
  }

  /** Has a running host act on a changed login now. It opens no project to do so. */
  private static void reconnect(HostOptions options, String server, ServerState outdated) {
    try {
      for (OpenScope scope : options.host().scopes()) {
        HostClient project = scope.client();
        if (entry(project, server).filter(entry -> isIn(outdated, entry)).isPresent()) {
          project.post(route(server, "restart"), Json.object());
        }
      }
    } catch (CommandException | IOException noHost) {
      // Any host sees the change at its next request.
    }
  }

  private static Optional<JsonNode> entry(HostClient project, String server) throws IOException {
    return project
        .get("/api/mcp")
        .path("data")
        .valueStream()
        .filter(one -> one.path("name").asText().equals(server))
        .findFirst();
  }

  private static boolean isIn(ServerState state, JsonNode entry) {
    return entry.at("/status/status").asText().equals(state.label());
  }

  public static String route(String server, String verb) {
    return "/api/experimental/mcp/" + HostClient.segment(server) + "/" + verb;
  }

  private static int command(HostOptions options, String server, String verb, ServerState wanted)
      throws IOException {
    ProjectSession project = options.project().running();
    HostClient host = project.client();
    host.post(route(server, verb), Json.object());
    JsonNode entry =
        entry(host, server)
            .orElseThrow(
                () ->
                    new CommandException(
                        CommandException.FAILED,
                        "The server " + server + " was removed meanwhile"));
    if (options.json()) {
      options.shell().printJson(entry);
    } else {
      options.shell().print(project.title());
      printServers(options.shell(), List.of(entry));
    }
    // A server that was reached may have been stopped again, for want of calls.
    return isIn(wanted, entry) || isIn(ServerState.IDLE, entry) ? 0 : CommandException.FAILED;
  }

  private static void printServers(Shell shell, List<JsonNode> servers) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("SERVER", "STATE", "TOOLS", "RESTARTS", "NEXT RETRY", "LAST ERROR"));
    for (JsonNode server : servers) {
      JsonNode status = server.path("status");
      String retry =
          status.has("nextRetry")
              ? "in "
                  + Text.of(
                      Duration.between(
                          Instant.now(), Instant.parse(status.path("nextRetry").asText())))
              : "-";
      rows.add(
          List.of(
              server.path("name").asText(),
              status.path("status").asText(),
              status.path("tools").asText(),
              status.path("restarts").asText(),
              retry,
              status.path("lastError").asText("-")));
    }
    shell.printTable(rows);
  }
}
