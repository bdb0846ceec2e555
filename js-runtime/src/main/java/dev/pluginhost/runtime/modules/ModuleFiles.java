package dev.pluginhost.runtime.modules;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.BufferRecycler;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Reads modules from the disk, and from the class path under a folder that exists only here. */
public final class ModuleFiles {
  private static final long MAX_BYTES = 256L << 20;
  private static final Path BUNDLED = Path.of("/$bundled").toAbsolutePath();
  private static final JsonMapper JSON_WITH_COMMENTS =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  private ModuleFiles() {}

  /** The path by which scripts import a class path resource. */
  public static Path bundled(String resource) {
    return BUNDLED.resolve(resource);
  }

  /** The folder of an npm package that a Maven artefact from WebJars or mvnpm holds. */
  public static Path bundledPackage(String groupId, String artifactId, String resourceFolder) {
    String pom = "META-INF/maven/" + groupId + "/" + artifactId + "/pom.properties";
    Properties properties = new Properties();
    try (InputStream in = ModuleFiles.class.getClassLoader().getResourceAsStream(pom)) {
      properties.load(requireNonNull(in, pom));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bundled(resourceFolder).resolve(properties.getProperty("version"));
  }

  public static boolean isBundled(Path path) {
    return path.startsWith(BUNDLED);
  }

  static boolean isFile(Path path) {
    // A class loader finds folders too. Bundled files all have an extension, and folders none.
    return isBundled(path)
        ? extension(path).matches("[cm]?js|json") && resource(path) != null
        : Files.isRegularFile(path);
  }

  static Path real(Path path) {
    try {
      return isBundled(path) ? path.normalize() : path.toRealPath();
    } catch (IOException goneMeanwhile) {
      return path.normalize();
    }
  }

  /** Without the dot; empty if there is none. */
  static String extension(Path path) {
    return MoreFiles.getFileExtension(path);
  }

  /** The text, in UTF-8, UTF-16 or UTF-32. Jackson tells which. */
  static String read(Path path) throws ModuleException {
    try {
      byte[] bytes = bytes(path);
      IOContext context =
          new IOContext(
              StreamReadConstraints.defaults(),
              StreamWriteConstraints.defaults(),
              ErrorReportConfiguration.defaults(),
              new BufferRecycler(),
              ContentReference.unknown(),
              false);
      ByteSourceJsonBootstrapper source =
          new ByteSourceJsonBootstrapper(context, bytes, 0, bytes.length);
      String text = new String(bytes, source.detectEncoding().getJavaName());
      return text.startsWith("\ufeff") ? text.substring(1) : text;
    } catch (IOException e) {
      throw ModuleException.notFound("Cannot read " + path + ": " + e);
    }
  }

  /** Comments and trailing commas are accepted, as Bun accepts them. */
  static JsonNode readJson(Path path, String errorCode) throws ModuleException {
    try {
      return JSON_WITH_COMMENTS.readTree(read(path));
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
      throw new ModuleException(errorCode, path + ":" + line + ": this is not valid JSON");
    }
  }

  private static byte[] bytes(Path path) throws IOException {
    if (isBundled(path)) {
      URL resource = resource(path);
      if (resource == null) {
        throw new NoSuchFileException(path.toString());
      }
      return Resources.toByteArray(resource);
    }
    if (Files.size(path) > MAX_BYTES) {
      throw new IOException("a module may have at most " + (MAX_BYTES >> 20) + " MiB");
    }
    return Files.readAllBytes(path);
  }

  private static @Nullable URL resource(Path path) {
    String name = BUNDLED.relativize(path.normalize()).toString().replace('\\', '/');
    return ModuleFiles.class.getClassLoader().getResource(name);
  }
}
