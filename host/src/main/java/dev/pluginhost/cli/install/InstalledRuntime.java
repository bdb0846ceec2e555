package dev.pluginhost.cli.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.PrivateFiles;
import dev.pluginhost.cli.client.Program;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * The copy of a package's Java runtime that agents run, since npx forgets its downloads. Its path
 * never changes: an upgrade for one agent is one for all, and Codex approves a hook by its text.
 */
final class InstalledRuntime {
  private static final Logger log = MaskedLogger.of(InstalledRuntime.class);

  private final Path current;
  private final Path folder;
  private final boolean hasLinks;

  InstalledRuntime(Environment environment) {
    folder = Program.runtimes(environment);
    current = Program.installedRuntime(environment);
    hasLinks = environment.os() != Environment.Os.WINDOWS;
  }

  void install(Path runtime) throws IOException {
    String name = digest(runtime);
    String before = Files.isDirectory(current) ? digest(current.toRealPath()) : "";
    if (name.equals(before)) {
      return;
    }
    Path draft = PrivateFiles.draftBeside(current);
    try {
      copy(runtime, draft);
      if (hasLinks) {
        link(draft, name);
      } else {
        swap(draft);
      }
    } finally {
      // The runtime before this one may still be finishing a call.
      List<Path> kept = List.of(current, folder.resolve(name), folder.resolve(before));
      MoreFiles.listFiles(folder).stream()
          .filter(entry -> !kept.contains(entry))
          .forEach(Installation::delete);
    }
  }

  /** A JVM follows the link once, at its start, and so keeps its own files. */
  private void link(Path draft, String name) throws IOException {
    Installation.delete(folder.resolve(name));
    BusyFiles.replace(draft, folder.resolve(name));
    BusyFiles.replace(
        Files.createSymbolicLink(PrivateFiles.draftBeside(current), Path.of(name)), current);
  }

  /** Windows keeps a folder whose programs are running. */
  private void swap(Path draft) throws IOException {
    if (Files.exists(current)) {
      try {
        BusyFiles.replace(current, PrivateFiles.draftBeside(current));
      } catch (FileSystemException inUse) {
        log.warn(
            "The Java runtime in {} is in use, so it stays. To update it, quit your agents, run \"plugin-host stop\", and install again",
            current);
        return;
      }
    }
    BusyFiles.replace(draft, current);
  }

  /** By content, so that a damaged copy is replaced too. */
  private static String digest(Path runtime) throws IOException {
    Hasher contents = Hashing.farmHashFingerprint64().newHasher();
    for (Path file : filesIn(runtime)) {
      contents.putString(runtime.relativize(file).toString(), UTF_8);
      contents.putInt(MoreFiles.asByteSource(file).hash(Hashing.crc32c()).asInt());
    }
    return contents.hash().toString();
  }

  private static void copy(Path runtime, Path target) throws IOException {
    for (Path file : filesIn(runtime)) {
      Path copy = target.resolve(runtime.relativize(file));
      MoreFiles.createParentDirectories(copy);
      Files.copy(file, copy);
    }
  }

  private static List<Path> filesIn(Path tree) throws IOException {
    try (Stream<Path> files = Files.walk(tree)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
