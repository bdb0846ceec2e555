package dev.pluginhost.cli.plugins;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.edit.JsonText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The plugins that one config file names. */
final class PluginEntries {
  private static final List<String> KEYS = List.of("plugin", "plugins");

  /**
   * @param path to the item, whose first step is the key of its list
   */
  record Entry(List<String> path, PluginSpec spec) {}

  private PluginEntries() {}

  /** Without those that switch a plugin off. */
  static List<Entry> in(Path file, JsonText text, Environment environment) {
    List<Entry> entries = new ArrayList<>();
    for (String key : KEYS) {
      JsonNode list = text.at(List.of(key));
      for (int index = 0; index < (list.isArray() ? list.size() : 1); index++) {
        List<String> path = list.isArray() ? List.of(key, Integer.toString(index)) : List.of(key);
        String spec = text.at(path).isNull() ? "" : PluginSpec.textOf(text.at(path));
        if (!spec.isBlank() && !spec.startsWith("-")) {
          entries.add(
              new Entry(
                  path, PluginSpec.written(spec, requireNonNull(file.getParent()), environment)));
        }
      }
    }
    return entries;
  }

  /** The list that the file has, or else the one that both versions of OpenCode read. */
  static String keyForNew(JsonText text) {
    return text.at(List.of("plugins")).isArray() ? "plugins" : "plugin";
  }
}
