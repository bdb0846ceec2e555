package dev.pluginhost.base.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Compares real paths, of which one may have been stored or sent as text. On macOS, Java before 20
 * decomposes the accents of a path that it parses, and so makes it unequal to the one on the disk.
 */
public final class RealPaths {
  private RealPaths() {}

  /** A folder that is gone may still be named through a link, as all of macOS's /tmp is. */
  public static Path asFarAsPresent(Path path) throws IOException {
    Path parent = path.getParent();
    if (Files.exists(path)) {
      return path.toRealPath();
    }
    return parent == null ? path : asFarAsPresent(parent).resolve(path.getFileName());
  }

  public static boolean same(Path one, Path other) {
    return one.equals(other) || one.toString().equals(other.toString());
  }

  /** A folder is within itself. */
  public static boolean isWithin(Path path, Path folder) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent)
        .anyMatch(above -> same(above, folder));
  }
}
