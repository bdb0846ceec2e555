package dev.pluginhost.cli.plugins;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.edit.ConfigEditor;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.PlaceOptions;
import dev.pluginhost.cli.tools.Arguments;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code plugin add}: writes a plugin's entry. It runs nothing, but a running host does. */
@Command(
    name = "add",
    description = "Add a plugin to the config, or change its version or options.")
final class AddPluginCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();
  @Mixin private final PlaceOptions place = new PlaceOptions();

  @Parameters(
      index = "0",
      paramLabel = "PLUGIN",
      description = "An npm package, a file or a folder.")
  private String typed = "";

  @Parameters(index = "1..*", paramLabel = "OPTION", description = Arguments.HELP)
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Shell shell = options.shell();
    ObjectNode settings = Arguments.parse(words).untyped();
    PluginSpec spec = PluginSpec.existing(typed, shell.environment());
    ConfigEditor editor = place.editor(options);
    Path file = editor.fileToAddTo();
    String written = spellingIn(file, spec, editor);
    boolean changed = editor.edit(file, text -> withEntry(file, text, spec, written, settings));

    Optional<JsonNode> plugin = onRunningHost(editor, spec);
    ObjectNode outcome = editor.outcome(spec.name(), List.of(file), changed);
    plugin.ifPresent(running -> outcome.set("state", running.path("state")));
    editor.report(
        outcome,
        (changed ? "Added the plugin %s to %s" : "The plugin %s is already in %s")
            .formatted(spec.name(), file));
    if (!options.json()) {
      plugin.ifPresentOrElse(
          running -> PluginTable.print(shell, List.of(running)),
          () ->
              shell.print(
                  "It has not been tried yet. \"plugin-host plugin list\" shows its state"));
    }
    if (written.endsWith(".jar")) {
      shell.note(
          "warning: OpenCode reads this list too, and cannot load a jar. A jar without options can go into a plugins folder instead");
    }
    editor.warnIfUntrusted();
    return 0;
  }

  /** A project's own file has a relative path, so that the project can be moved and shared. */
  private String spellingIn(Path file, PluginSpec spec, ConfigEditor editor) throws IOException {
    if (spec.path().isEmpty()) {
      return spec.text();
    }
    Path path = spec.path().get();
    Path folder = requireNonNull(file.getParent());
    if (!editor.addsToProject()
        || !(path.startsWith(folder) || path.startsWith(options.directory()))) {
      return path.toString();
    }
    String relative = folder.relativize(path).toString().replace(File.separatorChar, '/');
    return relative.startsWith("../") ? relative : "./" + relative;
  }

  /** An entry that is there keeps its place, and its options unless new ones are given. */
  private JsonText withEntry(
      Path file, JsonText text, PluginSpec spec, String written, ObjectNode settings)
      throws IOException {
    Optional<PluginEntries.Entry> old =
        Streams.findLast(
            PluginEntries.in(file, text, options.shell().environment()).stream()
                .filter(entry -> entry.spec().isSameAs(spec)));
    if (old.isEmpty()) {
      String key = PluginEntries.keyForNew(text);
      return text.append(List.of(key), PluginSpec.item(key, written, settings));
    }
    List<String> path = old.get().path();
    String kept = spec.path().isPresent() ? old.get().spec().text() : written;
    JsonNode item = text.at(path);
    if (!settings.isEmpty() || item.isTextual()) {
      return text.put(path, PluginSpec.item(path.get(0), kept, settings));
    }
    return text.put(
        ImmutableList.<String>builder().addAll(path).add(item.isArray() ? "0" : "package").build(),
        TextNode.valueOf(kept));
  }

  /** The file is written, so nothing that the host does now makes the command fail. */
  private Optional<JsonNode> onRunningHost(ConfigEditor editor, PluginSpec spec) {
    Optional<HostClient> project = editor.reloading();
    try {
      if (project.isEmpty()) {
        return Optional.empty();
      }
      String source = spec.path().map(Path::toString).orElse(spec.text());
      return project
          .get()
          .get("/api/plugin?wait=true")
          .path("data")
          .valueStream()
          .filter(plugin -> PluginTable.sourceOf(plugin).equals(source))
          .findFirst();
    } catch (IOException | CommandException notServed) {
      return Optional.empty();
    }
  }
}
