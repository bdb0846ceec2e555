package dev.pluginhost.plugin.js.worker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.runtime.modules.ModuleException;
import dev.pluginhost.runtime.modules.ModuleLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the module that OpenCode would load from a plugin's folder. */
final class EntryPoints {
  private EntryPoints() {}

  static Path find(Path plugin, ModuleLoader loader) throws ModuleException {
    if (!Files.isDirectory(plugin)) {
      return plugin;
    }
    JsonNode manifest = manifestOf(plugin);
    Optional<Path> server =
        hasServerEntry(manifest) ? loader.entryOf(plugin, "./server") : Optional.empty();
    Optional<Path> entry = server.isPresent() ? server : loader.entryOf(plugin, ".");
    // Some packages export sources to Bun that they do not publish.
    return entry
        .or(
            () ->
                Optional.of(plugin.resolve(manifest.path("main").asText()))
                    .filter(Files::isRegularFile))
        .orElseThrow(
            () ->
                ModuleException.notFound(plugin + " has no index file, and names no other entry"));
  }

  /** Beside a {@code main}, a file called {@code server} is more likely a program of its own. */
  private static boolean hasServerEntry(JsonNode manifest) {
    return manifest.has("exports")
        ? manifest.get("exports").has("./server")
        : !manifest.has("main");
  }

  private static JsonNode manifestOf(Path folder) {
    try {
      return Json.parse(Files.readAllBytes(folder.resolve("package.json")));
    } catch (IOException noUsableManifest) {
      return Json.object();
    }
  }
}
