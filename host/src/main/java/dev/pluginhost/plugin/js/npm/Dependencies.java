package dev.pluginhost.plugin.js.npm;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Packages that are installed together, into one {@code node_modules}.
 *
 * @param label what messages call them; a range may be an address that holds a password
 * @param ranges by package name
 */
public record Dependencies(String label, Map<String, String> ranges) {
  /** What the {@code package.json} of a config folder asks for; nothing if there is none. */
  public static Dependencies declaredIn(Path folder) throws IOException {
    Path file = folder.resolve("package.json");
    Map<String, String> ranges = new TreeMap<>();
    if (Files.isRegularFile(file)) {
      JsonNode manifest;
      try {
        manifest = Json.parse(Files.readAllBytes(file));
      } catch (JsonProcessingException e) {
        throw new IOException(file + " is not valid JSON: " + Json.reason(e), e);
      }
      for (String field : List.of("devDependencies", "dependencies")) {
        manifest
            .path(field)
            .forEachEntry((name, range) -> ranges.put(name, anchored(range.asText(), folder)));
      }
    }
    // OpenCode adds this one to every config folder by itself, and the host brings its own.
    ranges.remove("@opencode-ai/plugin");
    return new Dependencies("the dependencies in " + file, ranges);
  }

  /** A relative path would otherwise start in the cache. */
  private static String anchored(String range, Path folder) {
    String path = range.startsWith("file:") ? range.substring("file:".length()) : range;
    boolean local = path.startsWith(".") || (!path.equals(range) && !path.startsWith("/"));
    return local ? "file:" + folder.resolve(path).normalize() : range;
  }

  ObjectNode manifest() {
    ObjectNode manifest = Json.object().put("private", true);
    new TreeMap<>(ranges).forEach(manifest.putObject("dependencies")::put);
    return manifest;
  }

  @Override
  public String toString() {
    return label;
  }
}
