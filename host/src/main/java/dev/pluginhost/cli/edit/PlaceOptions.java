package dev.pluginhost.cli.edit;

import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostOptions;
import java.io.IOException;
import picocli.CommandLine.Option;

/** The options of a command that edits a config file. */
public final class PlaceOptions {
  @Option(
      names = {"-g", "--global"},
      description = "Edit the global config. A new entry goes there by default.")
  private boolean global;

  @Option(names = "--project", description = "Edit the project's config. --directory implies it.")
  private boolean project;

  public ConfigEditor editor(HostOptions options) throws IOException {
    if (global && project) {
      throw new CommandException(CommandException.USAGE, "Give --global or --project, not both");
    }
    ConfigEditor.Place place = ConfigEditor.Place.ANY;
    if (global) {
      place = ConfigEditor.Place.GLOBAL;
    } else if (project || options.namesDirectory()) {
      place = ConfigEditor.Place.PROJECT;
    }
    return new ConfigEditor(options, options.projectDespiteHost(), place);
  }
}
