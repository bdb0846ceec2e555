package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.logs.LogEntry;
import dev.pluginhost.cli.logs.LogReader;
import dev.pluginhost.cli.logs.LogsCommand;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.upstream.oauth.LoginCommands;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code mcp}: shows and steers a project's servers. */
@Command(
    description = "Show, add and steer MCP servers.",
    subcommands = {AddServerCommand.class, GetServerCommand.class, RemoveServerCommand.class})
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
    JsonNode body = Servers.caughtUp(project.client()).body();
    JsonNode rejectedEdit = project.client().get("/api/config").path("error");
    if (rejectedEdit.isTextual()) {
      options.shell().note("The last good config is in service: " + rejectedEdit.asText());
    }
    if (options.json()) {
      options.shell().printJson(body);
    } else if (body.path("data").isEmpty()) {
      String none =
          project.isWhole()
              ? "No MCP servers are configured for %s. \"plugin-host mcp add\" adds one"
              : "The global config has no MCP servers for %s";
      options.shell().print(none.formatted(body.at("/location/directory").asText()));
    } else {
      options.shell().print(project.title());
      ServerTable.print(options.shell(), body.path("data").valueStream().toList());
    }
    return 0;
  }

  @Command(description = "Switch a server on, and connect it now.")
  int connect(@Mixin HostOptions options, @Parameters(paramLabel = "SERVER") String server)
      throws IOException {
    return command(options, server, "connect", ServerState.CONNECTED);
  }

  @Command(description = "Switch a server off, until it is connected again.")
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
    ChosenProject project = options.project();
    ObjectNode body = Json.object();
    body.putObject("location").put("directory", project.directory().toString());
    ArrayNode lines = body.putArray("data");
    List<LogEntry> logged =
        new LogReader(options.shell().environment(), Optional.of(server))
            .next(LogsCommand.DEFAULT_ENTRIES);
    if (project.open().isPresent() || logged.isEmpty()) {
      ProjectSession session = project.running();
      requireKnown(session, server);
      session.client().get(route(server, "logs")).path("data").forEach(lines::add);
    }
    // A remote server prints nothing, and a host that has ended is not there to ask.
    if (lines.isEmpty()) {
      logged.stream().flatMap(entry -> entry.show().lines()).forEach(lines::add);
    }
    options.shell().note(project.title());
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
    Endpoint.Remote remote = find(commands, server, options);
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
    Endpoint.Remote remote = find(commands, server, options);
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

  /** In the project that the other commands mean, or else among the logins that a host wants. */
  private static Endpoint.Remote find(LoginCommands commands, String server, HostOptions options)
      throws IOException, ConfigException {
    ChosenProject project = options.projectDespiteHost();
    options.shell().note(project.title());
    return commands.find(server, project.directory());
  }

  /** Has a running host act on a changed login now. It opens no project to do so. */
  private static void reconnect(HostOptions options, String server, ServerState outdated) {
    try {
      for (OpenScope scope : options.host().scopes()) {
        HostClient project = scope.client();
        if (Servers.of(project)
            .find(server)
            .filter(entry -> Servers.isIn(outdated, entry))
            .isPresent()) {
          project.post(route(server, "restart"), Json.object());
        }
      }
    } catch (CommandException | IOException noHost) {
      // Any host sees the change at its next request.
    }
  }

  /** Fails with the names that are alike. A plugin that is still loading may bring the server. */
  private static void requireKnown(ProjectSession project, String server) throws IOException {
    if (Servers.caughtUp(project.client()).find(server).isEmpty()) {
      project.client().get("/api/plugin?wait=true");
      Servers servers = Servers.of(project.client());
      if (servers.find(server).isEmpty()) {
        throw Servers.notFound(server, servers.names());
      }
    }
  }

  public static String route(String server, String verb) {
    return "/api/experimental/mcp/" + HostClient.segment(server) + "/" + verb;
  }

  private static int command(HostOptions options, String server, String verb, ServerState wanted)
      throws IOException {
    ProjectSession project = options.project().running();
    HostClient host = project.client();
    requireKnown(project, server);
    host.post(route(server, verb), Json.object());
    JsonNode entry =
        Servers.of(host)
            .find(server)
            .orElseThrow(
                () ->
                    new CommandException(
                        CommandException.FAILED,
                        "The server " + server + " was removed meanwhile"));
    if (options.json()) {
      options.shell().printJson(entry);
    } else {
      options.shell().print(project.title());
      ServerTable.print(options.shell(), List.of(entry));
    }
    // A server that was reached may have been stopped again, for want of calls.
    return Servers.isIn(wanted, entry) || Servers.isIn(ServerState.IDLE, entry)
        ? 0
        : CommandException.FAILED;
  }
}
