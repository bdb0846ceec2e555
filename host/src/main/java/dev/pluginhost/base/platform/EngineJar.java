package dev.pluginhost.base.platform;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * In a package, the JavaScript engine is a second jar, which only workers open. A JVM keeps the
 * whole table of contents of a jar in its heap, and most of that would be the engine's.
 */
public final class EngineJar {
  private static final String SUFFIX = "-engine.jar";

  private EngineJar() {}

  /** It does not exist beside a self-contained jar. */
  public static Path beside(Path jar) {
    return jar.resolveSibling(MoreFiles.getNameWithoutExtension(jar) + SUFFIX);
  }

  public static boolean isOne(Path file) {
    return file.toString().endsWith(SUFFIX);
  }

  /** Copies the engine first, so that a copy of {@code jar} is whole as soon as it exists. */
  public static void copyWith(Path jar, Path copy) throws IOException {
    if (Files.exists(beside(jar)) && !Files.exists(beside(copy))) {
      PrivateFiles.copy(beside(jar), beside(copy));
    }
    PrivateFiles.copy(jar, copy);
  }
}
