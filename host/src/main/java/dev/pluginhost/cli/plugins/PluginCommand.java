package dev.pluginhost.cli.plugins;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.scaffold.Scaffold;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code plugin}: shows a project's plugins, and starts new ones. */
@Command(description = "Show, update and start plugins.", subcommands = PluginUpdateCommand.class)
public final class PluginCommand {
  @Spec private @Nullable CommandSpec command;

  /** Exactly one of these is given. */
  static final class Language {
    @Option(names = "--java", required = true, description = "A Maven project.")
    boolean java;

    @Option(names = "--ts", required = true, description = "A TypeScript package.")
    boolean typeScript;
  }

  @Command(
      aliases = "ls",
      description = "Show each plugin's state, tools and faults, in their order.")
  int list(@Mixin HostOptions options) throws IOException {
    ChosenProject chosen = options.project();
    JsonNode body;
    try (ProjectSession session = chosen.reach()) {
      body = session.client().get("/api/plugin?wait=" + session.isNew());
    }
    String project = body.at("/location/directory").asText();
    if (options.json()) {
      options.shell().printJson(body);
    } else if (body.path("data").isEmpty()) {
      options.shell().print("No plugins were found for " + project);
    } else {
      options.shell().print(chosen.title());
      print(options.shell(), body.path("data"));
    }
    return 0;
  }

  @Command(name = "new", description = "Write a plugin with one tool into a new folder NAME.")
  int create(
      @ArgGroup(multiplicity = "1") Language language, @Parameters(paramLabel = "NAME") String name)
      throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    if (!Scaffold.isValidName(name)) {
      throw new CommandException(CommandException.USAGE, "NAME must be " + Scaffold.NAME_RULE);
    }
    Scaffold scaffold = language.typeScript ? Scaffold.TYPESCRIPT : Scaffold.JAVA;
    Path folder = scaffold.write(shell.environment().directory(), name);
    shell.print("Created " + folder);
    shell.print(scaffold.nextStep(name, shell.environment().openCodeConfig().resolve("plugins")));
    return 0;
  }

  private static void print(Shell shell, JsonNode plugins) {
    List<List<String>> rows = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    rows.add(List.of("PLUGIN", "KIND", "STATE", "TOOLS", "SOURCE"));
    for (JsonNode plugin : plugins) {
      String id = plugin.path("id").asText();
      JsonNode state = plugin.path("state");
      String status = state.path("status").asText();
      rows.add(
          List.of(
              id,
              plugin.path("kind").asText(),
              status,
              Integer.toString(plugin.path("tools").size()),
              plugin.at("/source/path").asText(plugin.at("/source/target").asText())));
      if (state.has("activity")) {
        notes.add(id + ": " + state.path("activity").asText());
      }
      if (state.has("error")) {
        String context = status.equals("active") ? "its latest edit did not load: " : "";
        notes.add(id + ": " + context + state.path("error").asText());
      }
      JsonNode idleHooks = plugin.path("hooksWithoutEffect");
      if (!idleHooks.isEmpty()) {
        notes.add(
            id
                + ": these hooks have no effect here: "
                + idleHooks.valueStream().map(JsonNode::asText).collect(joining(", ")));
      }
    }
    shell.printTable(rows);
    notes.forEach(shell::print);
  }
}
