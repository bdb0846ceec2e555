package dev.pluginhost.cli.plugins;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.Suggestions;
import dev.pluginhost.cli.edit.ConfigEditor;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.PlaceOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * {@code plugin remove}: takes a plugin's entry out. It deletes no file, which may be the only
 * copy.
 */
@Command(name = "remove", aliases = "rm", description = "Take a plugin out of the config.")
final class RemovePluginCommand implements Callable<Integer> {
  private static final List<String> FOLDERS = List.of("plugin", "plugins", "tool", "tools");

  @Mixin private final HostOptions options = new HostOptions();
  @Mixin private final PlaceOptions place = new PlaceOptions();

  @Parameters(paramLabel = "PLUGIN", description = "Its name, its package or its path.")
  private String typed = "";

  @Override
  public Integer call() throws IOException {
    ConfigEditor editor = place.editor(options);
    List<PluginSpec> configured = new ArrayList<>();
    editor
        .candidates()
        .forEach(
            (file, text) -> entries(file, text).forEach(entry -> configured.add(entry.spec())));
    List<PluginSpec> droppedIn = droppedIn(editor);
    PluginSpec plugin =
        choose(Stream.concat(configured.stream(), droppedIn.stream()).toList(), editor);
    Optional<String> staying =
        droppedIn.stream()
            .filter(plugin::isSameAs)
            .findFirst()
            .map(
                file ->
                    "%s is loaded because it lies in that folder. Move or delete it, or switch it off with \"-%s\" in \"plugin\""
                        .formatted(file.text(), file.name()));
    List<Path> files =
        editor.filesWith(
            "The plugin \"" + typed + "\"", (file, text) -> find(plugin, file, text).isPresent());
    if (files.isEmpty()) {
      throw new CommandException(CommandException.FAILED, staying.orElseThrow());
    }
    for (Path file : files) {
      editor.edit(file, text -> without(plugin, file, text));
    }
    // This waits for the reload, so that the next command does not see the plugin any more.
    List<JsonNode> unused = onRunningHost(editor);
    editor.report(
        editor.outcome(plugin.name(), files, true),
        "Removed the plugin %s from %s".formatted(plugin.name(), ConfigEditor.listed(files)));
    staying.ifPresent(reason -> options.shell().note("warning: " + reason));
    return 0;
  }

  private PluginSpec choose(List<PluginSpec> all, ConfigEditor editor) {
    PluginSpec wanted = PluginSpec.typed(typed, environment());
    List<PluginSpec> fitting =
        all.stream()
            .filter(spec -> spec.text().equals(typed) || spec.isSameAs(wanted) || isNamed(spec))
            .toList();
    if (fitting.isEmpty()) {
      // Only a host that has loaded a plugin knows the id that its code declares.
      List<String> sources =
          onRunningHost(editor).stream()
              .filter(plugin -> plugin.path("id").asText().equals(typed))
              .map(PluginTable::sourceOf)
              .toList();
      fitting =
          all.stream()
              .filter(spec -> sources.contains(spec.path().map(Path::toString).orElse(spec.text())))
              .toList();
    }
    if (fitting.isEmpty()) {
      List<String> names = all.stream().map(PluginSpec::name).distinct().toList();
      throw new CommandException(
          CommandException.FAILED,
          "No plugin is named \"%s\" in %s%s"
              .formatted(typed, editor.searched(), Suggestions.among(typed, names)));
    }
    if (!fitting.stream().allMatch(fitting.get(0)::isSameAs)) {
      throw new CommandException(
          CommandException.USAGE,
          "Several plugins are named \"%s\". Give one of: %s"
              .formatted(
                  typed, String.join(", ", fitting.stream().map(this::unambiguous).toList())));
    }
    return fitting.get(0);
  }

  private boolean isNamed(PluginSpec spec) {
    return spec.name().equals(typed)
        || spec.path().filter(path -> typed.equals(String.valueOf(path.getFileName()))).isPresent();
  }

  private String unambiguous(PluginSpec spec) {
    return spec.path()
        .map(Path::toString)
        .orElse(spec.text().equals(typed) ? typed + "@latest" : spec.text());
  }

  private JsonText without(PluginSpec plugin, Path file, JsonText text) throws IOException {
    Optional<PluginEntries.Entry> entry = find(plugin, file, text);
    return entry.isEmpty() ? text : without(plugin, file, text.cut(entry.get().path()));
  }

  private Optional<PluginEntries.Entry> find(PluginSpec plugin, Path file, JsonText text) {
    return entries(file, text).stream().filter(entry -> entry.spec().isSameAs(plugin)).findFirst();
  }

  private List<PluginEntries.Entry> entries(Path file, JsonText text) {
    return PluginEntries.in(file, text, environment());
  }

  private static List<PluginSpec> droppedIn(ConfigEditor editor) {
    return editor.files().pluginFolders().stream()
        .flatMap(folder -> FOLDERS.stream().map(folder::resolve))
        .flatMap(folder -> Stream.ofNullable(folder.toFile().listFiles()).flatMap(Arrays::stream))
        .map(File::toPath)
        .map(file -> new PluginSpec(file.toString(), Optional.of(file)))
        .toList();
  }

  private static List<JsonNode> onRunningHost(ConfigEditor editor) {
    Optional<HostClient> project = editor.reloading();
    try {
      return project.isEmpty()
          ? List.of()
          : project.get().get("/api/plugin?wait=true").path("data").valueStream().toList();
    } catch (IOException | CommandException notServed) {
      return List.of();
    }
  }

  private Environment environment() {
    return options.shell().environment();
  }
}
