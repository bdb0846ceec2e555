package dev.pluginhost.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.plugins.PluginTable;
import dev.pluginhost.cli.servers.ServerTable;
import dev.pluginhost.runtime.system.Processes;
import dev.pluginhost.serve.http.HostRecord;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code status}: what is running now. Unlike the lists and {@code doctor}, it starts nothing. */
@Command(description = "Show whether a host is running, and how the project is doing.")
final class StatusCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Override
  public Integer call() throws IOException {
    Shell shell = options.shell();
    ChosenProject project = options.project();
    ObjectNode status = Json.object().put("running", project.host().isPresent());
    status.putObject("location").put("directory", project.directory().toString());
    status.put("open", project.open().isPresent());
    List.of("servers", "plugins", "warnings", "projects").forEach(status::putArray);
    status.put("logs", Logs.folder(shell.environment().state()).toString());
    if (project.host().isPresent()) {
      addHost(status, project.host().get());
    }
    if (project.open().isPresent()) {
      addProject(status, project.open().get().client());
    }
    if (options.json()) {
      shell.printJson(status);
    } else {
      print(shell, status, project);
    }
    if (project.host().isEmpty()) {
      return CommandException.NO_HOST;
    }
    return hasFault(status) ? CommandException.FAILED : 0;
  }

  private static void addHost(ObjectNode status, HostClient client) throws IOException {
    HostRecord record = client.host();
    ObjectNode host =
        status
            .putObject("host")
            .put("url", record.url())
            .put("pid", record.process().pid())
            .put("version", record.release());
    ProcessHandle.of(record.process().pid())
        .flatMap(process -> Processes.info(process).startInstant())
        .ifPresent(started -> host.put("startedAt", started.toString()));
    ArrayNode projects = status.withArrayProperty("projects");
    for (OpenScope scope : client.scopes()) {
      projects
          .addObject()
          .put("directory", scope.directory().toString())
          .put("kind", Ascii.toLowerCase(scope.kind().name()));
    }
  }

  private static void addProject(ObjectNode status, HostClient project) throws IOException {
    try {
      status.set("servers", project.get("/api/mcp").path("data"));
      status.set("plugins", project.get("/api/plugin").path("data"));
      JsonNode config = project.get("/api/config");
      status.set("warnings", config.path("warnings"));
      if (config.has("error")) {
        status.put("error", "The last good config is in service: " + config.path("error").asText());
      }
    } catch (CommandException notServed) {
      status.put("error", Text.of(notServed));
    }
  }

  private static boolean hasFault(JsonNode status) {
    return status.has("error")
        || status.path("servers").valueStream().anyMatch(ServerTable::isBroken)
        || status.path("plugins").valueStream().anyMatch(PluginTable::isBroken);
  }

  private static void print(Shell shell, JsonNode status, ChosenProject project) {
    if (!status.has("host")) {
      shell.print(
          "No host is running. An agent starts one when it needs it, and so does \"plugin-host serve\"");
      shell.print(project.title());
      shell.print("\"plugin-host doctor\" tries its servers and plugins");
      return;
    }
    printHost(shell, status.path("host"));
    shell.print(project.title());
    if (project.open().isEmpty()) {
      shell.print("It is not open. \"plugin-host doctor\" tries its servers and plugins");
    } else {
      printProject(shell, status);
    }
    List<String> others =
        status
            .path("projects")
            .valueStream()
            .map(open -> open.path("directory").asText())
            .filter(directory -> !directory.equals(project.directory().toString()))
            .distinct()
            .toList();
    if (!others.isEmpty()) {
      shell.print("\nOther open projects:\n    " + String.join("\n    ", others));
    }
  }

  private static void printHost(Shell shell, JsonNode host) {
    String version = host.path("version").asText();
    String started =
        host.has("startedAt")
            ? ", started "
                + Text.ago(
                    Duration.between(Instant.parse(host.path("startedAt").asText()), Instant.now()))
            : "";
    shell.print(
        "The host %s is running at %s (process %s%s)"
            .formatted(version, host.path("url").asText(), host.path("pid"), started));
    if (!version.equals(HostIdentity.VERSION)) {
      shell.note("warning: this command is of version " + HostIdentity.VERSION);
    }
  }

  private static void printProject(Shell shell, JsonNode status) {
    List<JsonNode> servers = status.path("servers").valueStream().toList();
    List<JsonNode> plugins = status.path("plugins").valueStream().toList();
    if (status.has("error")) {
      shell.print(status.path("error").asText());
    } else if (servers.isEmpty() && plugins.isEmpty()) {
      shell.print("It has no servers and no plugins. \"plugin-host mcp add\" adds a server");
    }
    if (!servers.isEmpty()) {
      shell.out().println();
      ServerTable.print(shell, servers);
    }
    if (!plugins.isEmpty()) {
      shell.out().println();
      PluginTable.print(shell, plugins);
    }
    status.path("warnings").forEach(warning -> shell.note("warning: " + warning.asText()));
  }
}
