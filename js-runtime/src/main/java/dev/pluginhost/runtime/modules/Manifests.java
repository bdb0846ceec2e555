package dev.pluginhost.runtime.modules;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds {@code package.json} and {@code tsconfig.json}, and reads each once. */
final class Manifests {
  static final String PACKAGE = "package.json";
  static final String TSCONFIG = "tsconfig.json";

  record Manifest(Path folder, JsonNode json) {}

  private final Map<Path, Manifest> read = new HashMap<>();

  Optional<Manifest> in(Path folder, String name) throws ModuleException {
    Path file = folder.resolve(name);
    Manifest manifest = read.get(file);
    if (manifest == null && ModuleFiles.isFile(file)) {
      manifest = new Manifest(folder, ModuleFiles.readJson(file, ModuleException.INVALID_PACKAGE));
      read.put(file, manifest);
    }
    return Optional.ofNullable(manifest);
  }

  /** The one in {@code start} or the nearest above it, without leaving an installed package. */
  Optional<Manifest> nearest(@Nullable Path start, String name) throws ModuleException {
    for (Path folder = start;
        folder != null && !folder.endsWith("node_modules");
        folder = folder.getParent()) {
      Optional<Manifest> manifest = in(folder, name);
      if (manifest.isPresent()) {
        return manifest;
      }
    }
    return Optional.empty();
  }
}
