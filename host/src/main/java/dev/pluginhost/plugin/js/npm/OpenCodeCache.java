package dev.pluginhost.plugin.js.npm;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds packages that OpenCode has installed. Nothing there is ever written. */
final class OpenCodeCache {
  private OpenCodeCache() {}

  /**
   * 1.x installs into {@code packages/SPEC}, and 2.x into a numbered folder of {@code npm/SPEC}.
   */
  static Optional<Path> find(Path cache, NpmSpec spec) {
    String key = spec.name() + "@" + spec.range();
    try {
      List<Path> roots = generations(cache.resolve("npm").resolve(key));
      roots.add(cache.resolve("npm").resolve(key));
      roots.add(cache.resolve("packages").resolve(key));
      return roots.stream()
          .map(root -> root.resolve("node_modules").resolve(spec.name()))
          .filter(folder -> Files.isRegularFile(folder.resolve("package.json")))
          .findFirst();
    } catch (InvalidPathException | IOException notUsable) {
      return Optional.empty();
    }
  }

  /** Newest first. Folders with other names are installs that are not finished. */
  private static List<Path> generations(Path folder) throws IOException {
    List<Path> numbered = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      MoreFiles.listFiles(folder).stream()
          .filter(it -> String.valueOf(it.getFileName()).matches("\\d{1,18}"))
          .sorted(Comparator.comparingLong(it -> -Long.parseLong(String.valueOf(it.getFileName()))))
          .forEach(numbered::add);
    }
    return numbered;
  }
}
