package dev.pluginhost.cli.plugins;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.scaffold.Scaffold;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code plugin}: shows a project's plugins, and starts new ones. */
@Command(
    description = "Show, add, try and write plugins.",
    subcommands = {
      AddPluginCommand.class,
      RemovePluginCommand.class,
      TryPluginCommand.class,
      PluginUpdateCommand.class
    })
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
      body =
          session
              .client()
              .get(session.isNew() ? "/api/plugin?wait=true" : "/api/plugin?wait=edits");
    }
    String project = body.at("/location/directory").asText();
    if (options.json()) {
      options.shell().printJson(body);
    } else if (body.path("data").isEmpty()) {
      options.shell().print("No plugins were found for " + project);
    } else {
      options.shell().print(chosen.title());
      PluginTable.print(options.shell(), body.path("data").valueStream().toList());
    }
    if (chosen.open().filter(scope -> scope.kind() == OpenScope.Kind.BRIDGE).isPresent()) {
      options
          .shell()
          .note(
              "The OpenCode that is running there has its JavaScript plugins itself. \"--directory .\" loads them in the host too");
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
}
