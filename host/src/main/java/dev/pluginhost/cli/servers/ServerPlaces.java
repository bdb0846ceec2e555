package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.cli.edit.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where one config file has its servers: in OpenCode 1's shape, in 2's, or in other agents'. */
record ServerPlaces(JsonText file) {
  private static final List<String> FLAT = List.of("mcp");
  private static final List<String> NESTED = List.of("mcp", "servers");
  private static final List<String> FOREIGN = List.of("mcpServers");

  List<String> names() {
    return all().stream().map(path -> path.get(path.size() - 1)).toList();
  }

  /** Lowest precedence first. */
  List<List<String>> pathsOf(String server) {
    return all().stream().filter(path -> path.get(path.size() - 1).equals(server)).toList();
  }

  /** In the shape that the file has. Both versions of OpenCode read the flat one. */
  List<String> pathForNew(String server) {
    return below(isSection("servers") ? NESTED : FLAT, server);
  }

  private List<List<String>> all() {
    List<List<String>> paths = new ArrayList<>();
    file.at(FOREIGN).fieldNames().forEachRemaining(name -> paths.add(below(FOREIGN, name)));
    file.at(FLAT)
        .fieldNames()
        .forEachRemaining(
            name -> {
              if (!isSection(name)) {
                paths.add(below(FLAT, name));
              }
            });
    if (isSection("servers")) {
      file.at(NESTED).fieldNames().forEachRemaining(name -> paths.add(below(NESTED, name)));
    }
    return paths;
  }

  /** OpenCode 2 has two keys of its own under "mcp", which in 1 may be the names of servers. */
  private boolean isSection(String key) {
    JsonNode value = file.at(below(FLAT, key));
    return (key.equals("servers")
            ? value.isObject()
            : key.equals("timeout") && !value.isMissingNode())
        && Stream.of("type", "command", "url", "enabled")
            .noneMatch(field -> value.hasNonNull(field) && !value.path(field).isObject());
  }

  private static List<String> below(List<String> path, String key) {
    return ImmutableList.<String>builder().addAll(path).add(key).build();
  }
}
