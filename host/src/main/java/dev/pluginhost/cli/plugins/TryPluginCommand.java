package dev.pluginhost.cli.plugins;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.client.Suggestions;
import dev.pluginhost.cli.servers.ServerTable;
import dev.pluginhost.cli.tools.Arguments;
import dev.pluginhost.cli.tools.Content;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.ListKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code plugin try}: loads a plugin that is in no config, and runs a tool or a hook of it. */
@Command(
    name = "try",
    description = "Load a plugin without installing it, and run one of its tools or hooks.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  plugin-host plugin try greet.ts",
      "  plugin-host plugin try greet.ts greet name=Ada",
      "  plugin-host plugin try guard.js --hook before bash 'command=git push -f'",
      "  plugin-host plugin try redact.js --hook after read --output 'key=abc'"
    })
final class TryPluginCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "PLUGIN",
      description = "A file, a folder or an npm package.")
  private String typed = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TOOL",
      description = "The tool to call. Without one, it shows what the plugin offers.")
  private @Nullable String tool;

  @Parameters(index = "2..*", paramLabel = Arguments.LABEL, description = Arguments.HELP)
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--hook",
      paramLabel = "KIND",
      description = {
        "before, after: show its hooks a call of any TOOL, which does not run.",
        "message, system, compaction: show its chat hook the text that stands in the place of TOOL."
      })
  private HookTrial.@Nullable Kind hook;

  @Option(
      names = "--output",
      paramLabel = "TEXT",
      description = "With --hook after, what the tool is to have returned.")
  private @Nullable String output;

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description = "An option for the plugin, as its entry in a config would give it.")
  private List<String> settings = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() {
    if (hook != null && hook.isAboutTools() && tool == null) {
      throw new CommandException(
          CommandException.USAGE, "--hook " + hook + " needs the name of a tool");
    }
    if (hook != null && !hook.isAboutTools() && !words.isEmpty()) {
      throw new CommandException(
          CommandException.USAGE, "--hook " + hook + " takes one text, in quotes");
    }
    if (output != null && hook != HookTrial.Kind.AFTER) {
      throw new CommandException(CommandException.USAGE, "--output goes with --hook after");
    }
    Arguments arguments = Arguments.parse(words);
    PluginSpec spec = PluginSpec.existing(typed, shell().environment());
    String source = spec.path().map(Path::toString).orElse(spec.text());
    JsonNode entry = PluginSpec.item("plugin", source, Arguments.parse(settings).untyped());
    try (Trial trial = Trial.start(shell(), entry)) {
      if (trial.status().error().isPresent()) {
        return describe(trial);
      }
      if (hook != null) {
        return runHook(trial, hook, requireNonNullElse(tool, ""), arguments);
      }
      return tool == null ? describe(trial) : callTool(trial, tool, arguments);
    }
  }

  private int describe(Trial trial) {
    JsonNode plugin = trial.status().toJson();
    ProjectView view = trial.view();
    List<JsonNode> servers =
        view.servers().keySet().stream().<JsonNode>map(view::describe).toList();
    List<JsonNode> tools = trial.offered(ListKind.TOOLS);
    List<JsonNode> prompts = trial.offered(ListKind.PROMPTS);
    List<String> hooks = new HookTrial(trial).offered().stream().map(String::valueOf).toList();
    if (json) {
      ObjectNode body = Json.object().set("plugin", plugin);
      body.putArray("tools").addAll(tools);
      body.putArray("prompts").addAll(prompts);
      body.putArray("servers").addAll(servers);
      shell().printJson(body.set("hooks", PlainJson.tree(hooks)));
    } else {
      PluginTable.print(shell(), List.of(plugin));
      tools.forEach(one -> shell().print("\nTool " + Content.describeTool(one)));
      prompts.forEach(one -> shell().print("\nPrompt " + one.path("name").asText()));
      if (!hooks.isEmpty()) {
        shell().print("\nHooks that --hook can run: " + String.join(", ", hooks));
      }
      if (!servers.isEmpty()) {
        shell().out().println();
        ServerTable.print(shell(), servers);
      }
    }
    boolean broken =
        PluginTable.isBroken(plugin) || servers.stream().anyMatch(ServerTable::isBroken);
    return broken ? CommandException.FAILED : 0;
  }

  private int callTool(Trial trial, String name, Arguments arguments) {
    List<JsonNode> tools = trial.offered(ListKind.TOOLS);
    JsonNode definition = definitionOf(name, tools);
    Reply reply = trial.call(name, arguments.typedBy(definition.path("inputSchema")));
    if (reply instanceof Reply.Fault fault) {
      List<String> names = tools.stream().map(one -> one.path("name").asText()).toList();
      String hint =
          names.isEmpty()
              ? ". It has no tools; --hook runs a hook"
              : Suggestions.among(name, names);
      throw new CommandException(
          CommandException.FAILED, fault.message() + (definition.isEmpty() ? hint : ""));
    }
    JsonNode result = ((Reply.Result) reply).value();
    if (json) {
      shell().printJson(result);
    } else {
      Content.printResult(shell(), result);
    }
    return result.path("isError").asBoolean() ? CommandException.FAILED : 0;
  }

  private int runHook(Trial trial, HookTrial.Kind kind, String name, Arguments arguments) {
    HookTrial hooks = new HookTrial(trial);
    if (!hooks.offered().contains(kind)) {
      // "Allowed" would read as if a guard had looked at the call.
      PluginTable.notesOn(trial.status().toJson()).forEach(shell()::note);
      throw new CommandException(CommandException.FAILED, "The plugin has no " + kind + " hook");
    }
    JsonNode schema = definitionOf(name, trial.offered(ListKind.TOOLS)).path("inputSchema");
    ObjectNode outcome =
        switch (kind) {
          case BEFORE -> hooks.call(name, arguments.typedBy(schema), Optional.empty());
          case AFTER ->
              hooks.call(
                  name, arguments.typedBy(schema), Optional.of(requireNonNullElse(output, "")));
          case MESSAGE, SYSTEM, COMPACTION -> hooks.chat(kind, List.of(name));
        };
    if (json) {
      shell().printJson(outcome);
    } else if (outcome.has("reason")) {
      shell().print(outcome.path("reason").asText());
    } else if (outcome.has("texts")) {
      outcome.path("texts").forEach(text -> shell().print(text.asText()));
    } else if (outcome.has("result")) {
      Content.printResult(shell(), outcome.path("result"));
    } else {
      shell().print("Allowed, with the arguments " + outcome.path("args"));
    }
    boolean refused = outcome.has("reason") || outcome.at("/result/isError").asBoolean();
    return refused ? CommandException.FAILED : 0;
  }

  private static JsonNode definitionOf(String name, List<JsonNode> tools) {
    return tools.stream()
        .filter(one -> one.path("name").asText().equals(name))
        .findFirst()
        .orElse(Json.object());
  }

  private Shell shell() {
    return Shell.of(requireNonNull(command));
  }
}
