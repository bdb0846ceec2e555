package dev.pluginhost.distribution;

import dev.pluginhost.base.platform.EngineJar;
import dev.pluginhost.cli.client.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Divides the self-contained jar into the host's and its {@link EngineJar}, for one platform. */
final class ImageJars {
  /** GraalJS, swc and SQLite, with their native libraries. */
  private static final Pattern ENGINE =
      Pattern.compile(
          "(META-INF/versions/\\d+/)?(com/(oracle|caoccao)|org/(graalvm|sqlite))/"
              + "|META-INF/resources/engine/|(lib)?swc4j");

  private ImageJars() {}

  static void write(Path whole, Platform platform, Image image) throws IOException {
    try (ZipFile source = ZipFile.builder().setPath(whole).get()) {
      Predicate<String> loadable = entry -> !platform.cannotLoad(entry);
      Predicate<String> ofEngine = entry -> ENGINE.matcher(entry).lookingAt();
      copy(source, loadable.and(ofEngine.negate()), image.jar());
      // The manifest makes it a multi-release jar, without which Truffle does not start.
      copy(
          source,
          loadable.and(ofEngine.or(JarFile.MANIFEST_NAME::equals)),
          EngineJar.beside(image.jar()));
    }
  }

  private static void copy(ZipFile source, Predicate<String> wanted, Path jar) throws IOException {
    try (ZipArchiveOutputStream target = new ZipArchiveOutputStream(jar)) {
      source.copyRawEntries(target, entry -> wanted.test(entry.getName()));
    }
    Files.setLastModifiedTime(jar, Image.JAR_TIME);
  }
}
