package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code plugin} and {@code plugins}. The lists of all layers add up. */
final class PluginEntryReader {
  private PluginEntryReader() {}

  static List<PluginEntry> read(List<Layer> layers, Findings findings) {
    List<PluginEntry> entries = new ArrayList<>();
    for (Layer layer : layers) {
      for (String key : List.of("plugin", "plugins")) {
        ConfigValue list = layer.document().get(key);
        if (!list.isPresent()) {
          continue;
        }
        for (JsonNode item : list.json().isArray() ? list.json() : Json.array().add(list.json())) {
          JsonNode spec =
              item.isArray() ? item.path(0) : item.isObject() ? item.path("package") : item;
          JsonNode options = item.isArray() ? item.path(1) : item.path("options");
          if (spec.isTextual() && !spec.asText().isBlank()) {
            entries.add(
                new PluginEntry(
                    spec.asText(),
                    options instanceof ObjectNode given ? given : Json.object(),
                    layer.base()));
          } else {
            findings.warn(
                list.origin(),
                "an item of \""
                    + key
                    + "\" is ignored; write \"spec\", [\"spec\", {options}] or {package, options}");
          }
        }
      }
    }
    return List.copyOf(entries);
  }
}
