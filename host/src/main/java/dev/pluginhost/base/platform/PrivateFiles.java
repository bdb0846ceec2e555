package dev.pluginhost.base.platform;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** Writes files that only their owner can read, and that a crash never leaves half-written. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Replaces {@code file}, creating its folder if need be. */
  public static void write(Path file, byte[] content) throws IOException {
    publish(draft(file, new ByteArrayInputStream(content)), file);
  }

  /** Creates {@code file} unless it exists. Of processes that race, exactly one has its way. */
  public static void createIfAbsent(Path file, byte[] content) throws IOException {
    Path draft = draft(file, new ByteArrayInputStream(content));
    try {
      try {
        Files.createLink(file, draft);
      } catch (UnsupportedOperationException | IOException existsOrNoHardLinks) {
        Files.move(draft, file);
      }
    } catch (FileAlreadyExistsException lostTheRace) {
      // The winner's content stands.
    } finally {
      BusyFiles.delete(draft);
    }
  }

  /** As {@link #write}, with the content of another file. */
  public static void copy(Path source, Path file) throws IOException {
    try (InputStream content = Files.newInputStream(source)) {
      publish(draft(file, content), file);
    }
  }

  /** Whether {@code folder} is neither full nor read-only. */
  public static boolean canWriteIn(Path folder) {
    try {
      BusyFiles.delete(draft(folder.resolve("probe"), new ByteArrayInputStream(new byte[1])));
      return true;
    } catch (IOException fullOrReadOnly) {
      return false;
    }
  }

  public static Path createDirectories(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      OwnerOnly.createDirectories(folder);
    }
    return folder;
  }

  /** A free name to write {@code file} under at first. After a crash a later host removes it. */
  public static Path draftBeside(Path file) throws IOException {
    return createDirectories(requireNonNull(file.toAbsolutePath().getParent()))
        .resolve("." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
  }

  /**
   * Whether this is the name of a file that is, or was, being written. A JVM that writes an archive
   * keeps its notes beside the draft.
   */
  static boolean isDraft(String name) {
    return name.matches("\\.\\p{XDigit}+\\.tmp(\\.config)?");
  }

  private static void publish(Path draft, Path file) throws IOException {
    try {
      BusyFiles.replace(draft, file);
    } finally {
      BusyFiles.delete(draft);
    }
  }

  private static Path draft(Path file, InputStream content) throws IOException {
    Path draft = draftBeside(file);
    OwnerOnly.createFile(draft);
    // A stream, since an interrupt would close a channel in the middle of the write.
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      content.transferTo(out);
      out.getFD().sync();
    } catch (IOException e) {
      BusyFiles.delete(draft);
      throw e;
    }
    return draft;
  }
}
