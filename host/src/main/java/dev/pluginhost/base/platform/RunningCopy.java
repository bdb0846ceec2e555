package dev.pluginhost.base.platform;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A copy of a jar to run in its place, since Windows locks a jar for as long as a JVM runs it. */
public final class RunningCopy {
  /** A younger copy may be one that another process is about to start. */
  private static final Duration KEEP_OTHERS = Duration.ofMinutes(10);

  private RunningCopy() {}

  /** The copy of this build in {@code folder}. Those of other builds go, unless they are locked. */
  public static Path of(Path jar, Path folder) throws IOException {
    Path copy =
        folder.resolve(
            "plugin-host-%x-%x.jar"
                .formatted(Files.getLastModifiedTime(jar).toMillis(), Files.size(jar)));
    if (!Files.exists(copy)) {
      long limit = System.currentTimeMillis() - KEEP_OTHERS.toMillis();
      for (File other : requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
        // A host that runs locks its jar, but not its engine until it starts a worker.
        if (!EngineJar.isOne(other.toPath()) && other.lastModified() < limit && other.delete()) {
          boolean unused = EngineJar.beside(other.toPath()).toFile().delete();
        }
      }
      try {
        EngineJar.copyWith(jar, copy);
      } catch (IOException e) {
        // Another process was quicker, and is running its copy already.
        if (!Files.exists(copy)) {
          throw e;
        }
      }
    }
    return copy;
  }
}
