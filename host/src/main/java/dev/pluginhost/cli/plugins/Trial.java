package dev.pluginhost.cli.plugins;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.client.TemporaryHost;
import dev.pluginhost.config.TrialConfig;
import dev.pluginhost.plugin.Origin;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.Arrival;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.ScopeKind;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.ListKind;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.logging.Handler;
import java.util.logging.LogRecord;

/** One plugin, loaded by itself inside a command. No host and no config hears of it. */
final class Trial implements AutoCloseable {
  static final String SESSION = "try";

  private final TemporaryHost host;
  private final Project project;

  private Trial(TemporaryHost host, Project project) {
    this.host = host;
    this.project = project;
  }

  /** What the plugin prints goes to stderr, with its stacks. */
  static Trial start(Shell shell, JsonNode entry) {
    Environment environment = shell.environment();
    Secrets secrets = new Secrets();
    TemporaryHost host =
        TemporaryHost.withoutPort(environment, secrets, Logs.divertTo(List.of(new Echo(shell))));
    return new Trial(
        host,
        host.open(
            ScopeKind.TRIAL,
            environment.directory(),
            new TrialConfig(environment, secrets, entry)));
  }

  /** Once the plugin has loaded or failed, and its servers have been tried. */
  ProjectView view() {
    return await(project.viewWhen(view -> !view.contributions().loading() && view.settled()));
  }

  PluginStatus status() {
    return view().plugins().statuses().stream()
        .filter(plugin -> plugin.origin().type() != Origin.Type.PROGRAM)
        .findFirst()
        .orElseThrow(
            () ->
                new CommandException(
                    CommandException.FAILED,
                    "It was not loaded: a policy in the config denies it, or it is the host's own bridge"));
  }

  /** Its own and those of its servers, without the host's. */
  List<JsonNode> offered(ListKind kind) {
    return await(project.toolbox().searching(false).list(kind))
        .listed()
        .valueStream()
        .filter(item -> !item.path("name").asText().equals("host_status"))
        .toList();
  }

  Reply call(String tool, ObjectNode arguments) {
    return await(project.toolbox().call(params(tool, arguments), Caller.unattended(SESSION)));
  }

  /** A call for the hooks to see, of a tool that need not exist. */
  Invocation pretend(String tool, ObjectNode arguments) {
    ProjectView view = view();
    Caller caller = new Arrival(project, Caller.unattended(SESSION)).forTool(tool, view);
    return new Invocation(
        tool, params(tool, arguments), caller, view.permissions().approverFor(caller));
  }

  static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw new CommandException(CommandException.FAILED, Text.of(Futures.unwrap(e)));
    }
  }

  @Override
  public void close() {
    host.close();
  }

  private static ObjectNode params(String tool, ObjectNode arguments) {
    return Json.object().put("name", tool).set("arguments", arguments);
  }

  /** Leaves out what the command goes on to say itself, such as that the plugin has loaded. */
  private static final class Echo extends Handler {
    private final Shell shell;

    Echo(Shell shell) {
      this.shell = shell;
    }

    @Override
    public void publish(LogRecord entry) {
      String message = String.valueOf(entry.getMessage());
      if (!message.matches(
          "(?s)(Loaded plugin|Unloaded plugin|Server \"|Plugin .* failed to load).*")) {
        Throwable thrown = entry.getThrown();
        shell.note(
            thrown == null ? message : message + "\n" + Throwables.getStackTraceAsString(thrown));
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
