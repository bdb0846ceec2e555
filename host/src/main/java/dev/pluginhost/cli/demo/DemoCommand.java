package dev.pluginhost.cli.demo;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.app.Host;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.upstream.supervisor.ServerStatus;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code demo}: a real host in a throw-away home, whose server is really killed. */
@Command(description = "Show a recovery on the sample plugins. Needs no config and no Node.")
public final class DemoCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    Secrets secrets = new Secrets();
    Logs.install(Level.SEVERE, secrets);
    try (SampleHome home = new SampleHome(shell.environment())) {
      home.addPlugins();
      try (Host host = Host.create(home.environment(), secrets, Optional.empty())) {
        show(host.get(Projects.class).own(), shell);
      }
    }
    return 0;
  }

  private static void show(Project project, Shell shell) {
    shell.print("1. Loading the sample plugins. Each registers an MCP server.");
    ProjectView view = project.viewWhen(now -> !now.contributions().loading()).join();
    for (PluginStatus plugin : view.plugins().statuses()) {
      require(
          plugin.error().isEmpty(), plugin.id() + " did not load: " + plugin.error().orElse(""));
      shell.print(
          "   " + plugin.id() + " (" + Ascii.toLowerCase(plugin.kind().name()) + ") is active");
    }
    view.servers().values().forEach(server -> server.server().awaitConnection().join());
    ToolTable before = project.toolbox().tools().join();
    shell.print("   Tools: " + names(before));

    shell.print("2. Calling a tool.");
    call(project, shell, "notes_add", Json.object().put("text", "written before the kill"));
    long pid = Long.parseLong(call(project, shell, "notes_pid", Json.object()));

    shell.print("3. Killing its server, process " + pid + ".");
    CompletableFuture<ProjectView> noticed =
        project.viewWhen(now -> now.server("notes").status().lastFailure().isPresent());
    ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
    ServerStatus status = noticed.join().server("notes").status();
    shell.print(
        "   notes is "
            + status.state().label()
            + ": "
            + status.lastFailure().orElseThrow().cause());
    ToolTable during = project.toolbox().tools().join();
    shell.print("   Tools: " + names(during));

    shell.print("4. Calling again.");
    long successor = Long.parseLong(call(project, shell, "notes_pid", Json.object()));
    call(project, shell, "notes_list", Json.object());
    require(successor != pid, "the server was not replaced");
    require(
        Stream.of(during, project.toolbox().tools().join())
            .allMatch(table -> table.digest().equals(before.digest())),
        "the tool list changed");
    shell.print("The next call succeeded on a new process, and the tool list never changed.");
  }

  private static String call(Project project, Shell shell, String tool, ObjectNode arguments) {
    Reply reply =
        project
            .toolbox()
            .call(
                Json.object().put("name", tool).set("arguments", arguments),
                Caller.unattended("demo"))
            .join();
    require(!reply.isError(), tool + " failed: " + reply);
    String text = ((Reply.Result) reply).value().at("/content/0/text").asText();
    shell.print("   " + tool + " -> " + Text.oneLine(text.strip()));
    return text;
  }

  private static String names(ToolTable table) {
    return table
        .listed()
        .valueStream()
        .map(tool -> tool.path("name").asText())
        .collect(joining(" "));
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new CommandException(CommandException.FAILED, "The demo failed: " + otherwise);
    }
  }
}
