package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.Suggestions;
import dev.pluginhost.cli.edit.ConfigEditor;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.PlaceOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code mcp remove}: takes a server's entry out of the files that have it. */
@Command(name = "remove", aliases = "rm", description = "Take a server out of the config.")
final class RemoveServerCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();
  @Mixin private final PlaceOptions place = new PlaceOptions();

  @Parameters(paramLabel = "SERVER")
  private String name = "";

  @Override
  public Integer call() throws IOException {
    ConfigEditor editor = place.editor(options);
    List<Path> files =
        editor.filesWith(
            "The server \"" + name + "\"",
            (file, text) -> !new ServerPlaces(text).pathsOf(name).isEmpty());
    if (files.isEmpty()) {
      throw notFound(editor);
    }
    for (Path file : files) {
      editor.edit(file, this::withoutEntry);
    }
    Optional<String> remaining = remainingOrigin(editor);
    editor.report(
        editor.outcome(name, files, true),
        "Removed the server %s from %s".formatted(name, ConfigEditor.listed(files)));
    remaining.ifPresent(
        origin -> options.shell().note("warning: it is still defined by " + origin));
    return 0;
  }

  /** A file may have one key twice, and the earlier would then count. */
  private JsonText withoutEntry(JsonText text) throws IOException {
    List<List<String>> paths = new ServerPlaces(text).pathsOf(name);
    return paths.isEmpty() ? text : withoutEntry(text.cut(paths.get(0)));
  }

  private CommandException notFound(ConfigEditor editor) throws IOException {
    List<String> names =
        editor.candidates().values().stream()
            .flatMap(text -> new ServerPlaces(text).names().stream())
            .distinct()
            .toList();
    return new CommandException(
        CommandException.FAILED,
        "No server is named \"%s\" in %s%s"
            .formatted(
                name,
                editor.searched(),
                remainingOrigin(editor)
                    .map(origin -> ". It is defined by " + origin)
                    .orElseGet(() -> Suggestions.among(name, names))));
  }

  /** Only a running host knows of the servers that plugins add. */
  private Optional<String> remainingOrigin(ConfigEditor editor) {
    return originOnRunningHost(editor)
        .or(() -> editor.originsOf("mcp." + name).stream().findFirst());
  }

  /** It waits for the reload, so that the next command does not see the server any more. */
  private Optional<String> originOnRunningHost(ConfigEditor editor) {
    Optional<HostClient> project = editor.reloading();
    try {
      if (project.isEmpty()) {
        return Optional.empty();
      }
      return Servers.caughtUp(project.get()).valuesOf(name, project.get()).stream()
          .map(row -> row.path("origin"))
          .map(JsonNode::asText)
          .findFirst();
    } catch (IOException | CommandException notServed) {
      return Optional.empty();
    }
  }
}
