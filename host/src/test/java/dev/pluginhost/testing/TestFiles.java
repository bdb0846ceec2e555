package dev.pluginhost.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.BusyFiles;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** File operations without checked exceptions. */
public final class TestFiles {
  public static final Path PROJECT_ROOT = Path.of(System.getProperty("project.root", ".."));

  private TestFiles() {}

  public static Path folder(Path folder) {
    return unchecked(() -> Files.createDirectories(folder).toRealPath());
  }

  public static Path write(Path file, String text) {
    return write(file, text.getBytes(UTF_8));
  }

  /** Saves by rename, so that no reader sees half a file. */
  public static Path write(Path file, byte[] bytes) {
    return unchecked(
        () -> {
          Path draft = Files.createTempFile(folder(file.getParent()), "save", ".tmp");
          BusyFiles.replace(Files.write(draft, bytes), file);
          return file;
        });
  }

  public static String read(Path file) {
    return unchecked(() -> Files.readString(file));
  }

  public static void delete(Path file) {
    Boolean unused = unchecked(() -> BusyFiles.delete(file));
  }

  /** Every file beneath a folder that may not exist, without drafts. */
  public static List<Path> under(Path folder) {
    File[] children = requireNonNullElse(folder.toFile().listFiles(), new File[0]);
    return Arrays.stream(children)
        .flatMap(
            child ->
                child.isDirectory() ? under(child.toPath()).stream() : Stream.of(child.toPath()))
        .filter(file -> !file.toString().endsWith(".tmp"))
        .sorted()
        .toList();
  }

  /** Parses JSON in which single quotes stand for double ones. */
  public static ObjectNode json(String text) {
    return unchecked(() -> (ObjectNode) Json.parse(text.replace('\'', '"')));
  }

  public static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
