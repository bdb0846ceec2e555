package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Joiner;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.DecodedText;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the Markdown files by which config folders define agents and commands. */
record MarkdownDefinitions(List<Path> configFolders, Consumer<String> warn) {
  private static final String EXTENSION = ".md";

  /** Each as {@code {name, file, text, primary}}, lowest precedence first. Blocks. */
  ArrayNode of(String kind) {
    List<String> names =
        kind.equals("agent")
            ? List.of("agent", "agents", "mode", "modes")
            : List.of("command", "commands");
    ArrayNode found = Json.array();
    for (Path config : configFolders) {
      for (String name : names) {
        Path folder = config.resolve(name);
        filesIn(folder).forEach(file -> add(found, folder, file));
      }
    }
    return found;
  }

  private List<Path> filesIn(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> file.toString().endsWith(EXTENSION) && Files.isRegularFile(file))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      warn.accept(folder + " is passed over: " + Text.of(e));
      return List.of();
    }
  }

  private void add(ArrayNode found, Path folder, Path file) {
    try {
      String text = DecodedText.of(Files.readAllBytes(file)).text();
      String path = Joiner.on('/').join(folder.relativize(file));
      found
          .addObject()
          .put("name", path.substring(0, path.length() - EXTENSION.length()))
          .put("file", file.toString())
          .put("text", text)
          .put("primary", folder.getFileName().toString().startsWith("mode"));
    } catch (IOException e) {
      warn.accept(file + " is passed over: " + Text.of(e));
    }
  }
}
