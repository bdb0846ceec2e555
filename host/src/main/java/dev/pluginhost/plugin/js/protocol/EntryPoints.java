package dev.pluginhost.plugin.js.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.runtime.modules.ImportGraph;
import dev.pluginhost.runtime.modules.ModuleException;
import dev.pluginhost.runtime.modules.PackageSupplier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the module that OpenCode would load from a plugin's folder. */
public final class EntryPoints {
  private EntryPoints() {}

  public static Path find(Path plugin) throws ModuleException {
    if (!Files.isDirectory(plugin)) {
      return plugin;
    }
    JsonNode manifest = manifestOf(plugin);
    ImportGraph graph = new ImportGraph(PackageSupplier.NONE);
    Optional<Path> server =
        hasServerEntry(manifest) ? graph.entryOf(plugin, "./server") : Optional.empty();
    Optional<Path> entry = server.isPresent() ? server : graph.entryOf(plugin, ".");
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
