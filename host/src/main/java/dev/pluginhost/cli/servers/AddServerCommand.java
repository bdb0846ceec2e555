package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.edit.ConfigEditor;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.PlaceOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code mcp add}: writes a server's entry. It starts nothing, but a running host does. */
@Command(
    name = "add",
    description = "Add a server to the config.",
    customSynopsis = {
      "plugin-host mcp add [OPTIONS] NAME -- COMMAND...",
      "       plugin-host mcp add [OPTIONS] NAME URL"
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  plugin-host mcp add memory -- npx -y @modelcontextprotocol/server-memory",
      "  plugin-host mcp add docs https://example.com/mcp -H 'X-Key={env:DOCS_KEY}'"
    })
final class AddServerCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();
  @Mixin private final PlaceOptions place = new PlaceOptions();

  @Parameters(index = "0", paramLabel = "NAME", description = "Its tools are named NAME_TOOL.")
  private String name = "";

  @Parameters(
      index = "1..*",
      paramLabel = "COMMAND",
      description = "A local server's program and arguments, after --. Or a remote server's URL.")
  private List<String> words = new ArrayList<>();

  @Mixin private final NewEntry newEntry = new NewEntry();

  @Option(names = "--force", description = "Replace the file's entry of that name.")
  private boolean force;

  @Override
  public Integer call() throws IOException {
    if (name.isBlank() || name.contains("://")) {
      throw new CommandException(CommandException.USAGE, "Give the server's name first");
    }
    Shell shell = options.shell();
    ConfigEditor editor = place.editor(options);
    Path here = shell.directory(null);
    ObjectNode entry =
        newEntry.build(words, here, !editor.addsToProject() || !here.equals(options.directory()));
    Path file = editor.fileToAddTo();
    boolean changed = editor.edit(file, text -> withEntry(text, entry, file));

    Optional<JsonNode> server = onRunningHost(editor);
    ObjectNode outcome = editor.outcome(name, List.of(file), changed);
    server.ifPresent(running -> outcome.set("status", running.path("status")));
    editor.report(
        outcome,
        (changed ? "Added the server %s to %s" : "The server %s is already in %s")
            .formatted(name, file));
    if (!options.json()) {
      server.ifPresentOrElse(
          running -> ServerTable.print(shell, List.of(running)),
          () -> shell.print("It has not been tried yet. \"plugin-host mcp list\" shows its state"));
    }
    editor.originsOf("mcp." + name).stream()
        .filter(origin -> !origin.equals(file.toString()))
        .forEach(origin -> shell.note("warning: its entry in " + origin + " applies too"));
    editor.warnIfUntrusted();
    return 0;
  }

  private JsonText withEntry(JsonText text, ObjectNode entry, Path file) throws IOException {
    ServerPlaces places = new ServerPlaces(text);
    List<List<String>> old = places.pathsOf(name);
    List<String> path = old.isEmpty() ? places.pathForNew(name) : old.get(old.size() - 1);
    if (old.isEmpty() && !text.at(path).isMissingNode()) {
      throw new CommandException(
          CommandException.FAILED,
          "\"mcp.%s\" is a setting in %s. Give the server another name".formatted(name, file));
    }
    if (!old.isEmpty() && !force && !text.at(path).equals(entry)) {
      throw new CommandException(
          CommandException.FAILED,
          "%s has another server named \"%s\". --force replaces it".formatted(file, name));
    }
    return text.putLast(path, entry);
  }

  /** The file is written, so nothing that the host does now makes the command fail. */
  private Optional<JsonNode> onRunningHost(ConfigEditor editor) {
    Optional<HostClient> project = editor.reloading();
    try {
      return project.isEmpty() ? Optional.empty() : Servers.onceTried(project.get(), name);
    } catch (IOException | CommandException notServed) {
      return Optional.empty();
    }
  }
}
