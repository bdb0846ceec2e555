package dev.pluginhost.cli.plugins;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.plugin.js.npm.NpmSpec;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What names a plugin, on the command line or in a config.
 *
 * @param path set for a file or a folder, and empty for a package
 */
record PluginSpec(String text, Optional<Path> path) {
  private static final Pattern PATH =
      Pattern.compile("(?s)(?:file:|[./\\\\~]|[A-Za-z]:[/\\\\]).*|.*\\.jar");
  private static final Pattern FILE_NAME = Pattern.compile("(?s)[^@:]*[^@:]\\.([cm]?[jt]sx?|jar)");

  /** As the host reads it from a file in {@code base}. */
  static PluginSpec written(String text, Path base, Environment environment) {
    try {
      if (text.startsWith("file://")) {
        return new PluginSpec(text, Optional.of(Path.of(URI.create(text.replace(" ", "%20")))));
      }
      return new PluginSpec(
          text,
          PATH.matcher(text).matches()
              ? Optional.of(environment.resolve(base, text.replaceFirst("^file:", "")))
              : Optional.empty());
    } catch (IllegalArgumentException noPath) {
      return new PluginSpec(text, Optional.empty());
    }
  }

  /**
   * In a shell nobody writes "./" before a file's name. What looks like one must never be taken for
   * a package, or a slip would install a stranger's code.
   */
  static PluginSpec typed(String text, Environment environment) {
    boolean isFile =
        FILE_NAME.matcher(text).matches()
            || (text.matches(".*[/\\\\].*")
                && new File(environment.directory().toFile(), text).exists());
    return written(
        isFile && !PATH.matcher(text).matches() ? "./" + text : text,
        environment.directory(),
        environment);
  }

  /** The same, for a plugin that is to be loaded. */
  static PluginSpec existing(String text, Environment environment) {
    if (text.isBlank() || text.startsWith("-")) {
      throw new CommandException(CommandException.USAGE, "Give a file, a folder or an npm package");
    }
    PluginSpec spec = typed(text, environment);
    if (spec.path().filter(path -> !Files.exists(path)).isPresent()) {
      throw new CommandException(
          CommandException.FAILED,
          spec.path().get()
              + " does not exist"
              + (text.matches("\\w[\\w.-]*\\.js")
                  ? ". For a package of that name, write " + text + "@latest"
                  : ""));
    }
    if (spec.path().isEmpty() && new File(environment.directory().toFile(), text).exists()) {
      throw new CommandException(
          CommandException.USAGE,
          "Write ./%1$s for the folder here, or %1$s@latest for the npm package".formatted(text));
    }
    return spec;
  }

  /** The spec of an item of {@code plugin} or {@code plugins}, in any of its forms. */
  static String textOf(JsonNode item) {
    return (item.isArray() ? item.path(0) : item.isObject() ? item.path("package") : item).asText();
  }

  /** An item of the list under {@code key}. */
  static JsonNode item(String key, String spec, ObjectNode options) {
    if (options.isEmpty()) {
      return TextNode.valueOf(spec);
    }
    return key.equals("plugins")
        ? Json.object().put("package", spec).set("options", options)
        : Json.array().add(spec).add(options);
  }

  /** Its id, unless its code declares another. */
  String name() {
    return path.map(file -> String.valueOf(file.getFileName()))
        .map(file -> file.replaceFirst("(?<=.)(\\.[cm]?[jt]sx?|(-\\d+(\\.\\d+)+.*)?\\.jar)$", ""))
        .orElseGet(() -> NpmSpec.parse(text).name());
  }

  /** Whether both are one plugin, though perhaps in two versions. */
  boolean isSameAs(PluginSpec other) {
    return path.equals(other.path) && name().equals(other.name());
  }
}
