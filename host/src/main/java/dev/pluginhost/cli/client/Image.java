package dev.pluginhost.cli.client;

import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;

/** The folder that an archive or an npm package unpacks to: the jar, with a Java runtime. */
public record Image(Path folder) {
  public static final String JAR = "plugin-host.jar";
  public static final String CLASS_ARCHIVE = "classes.jsa";

  /**
   * A JVM uses the class archive only while the jar has this time. It is the one npm packs with.
   */
  public static final FileTime JAR_TIME = FileTime.from(Instant.parse("1985-10-26T08:15:00Z"));

  /** The image that this jar and this Java are both of, if there is one. */
  public static Optional<Image> of(Path jar, Path javaHome) {
    return Optional.ofNullable(jar.getParent())
        .map(Image::new)
        .filter(image -> image.runtime().equals(javaHome));
  }

  public Path jar() {
    return folder.resolve(JAR);
  }

  public Path runtime() {
    return folder.resolve("runtime");
  }

  /** It may be missing. */
  public Path classArchive() {
    return folder.resolve(CLASS_ARCHIVE);
  }
}
