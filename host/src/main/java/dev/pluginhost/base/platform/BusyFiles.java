package dev.pluginhost.base.platform;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Renames and deletes files. Windows refuses both while a virus scanner, an indexer or another host
 * has the file open, so there they are tried again for about five seconds.
 */
public final class BusyFiles {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
  private static final int RETRIES = Environment.Os.current() == Environment.Os.WINDOWS ? 10 : 0;

  @FunctionalInterface
  interface Operation<T> {
    T run() throws IOException;
  }

  private BusyFiles() {}

  /** Puts {@code draft} in the place of {@code file} in one step. */
  public static void replace(Path draft, Path file) throws IOException {
    patiently(() -> Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE));
  }

  /** Returns whether there was such a file. */
  public static boolean delete(Path file) throws IOException {
    return patiently(() -> Files.deleteIfExists(file));
  }

  private static <T> T patiently(Operation<T> operation) throws IOException {
    return retry(operation, RETRIES, Uninterruptibles::sleepUninterruptibly);
  }

  static <T> T retry(Operation<T> operation, int retries, Consumer<Duration> pause)
      throws IOException {
    for (int retry = 0; ; retry++) {
      try {
        return operation.run();
      } catch (FileSystemException e) {
        if (retry == retries || !mayBeBusy(e)) {
          throw e;
        }
        pause.accept(FIRST_PAUSE.multipliedBy(1L << retry));
      }
    }
  }

  /** An open target is "access denied", and an open source a sharing violation, with no class. */
  private static boolean mayBeBusy(FileSystemException failure) {
    return failure instanceof AccessDeniedException
        || failure.getClass() == FileSystemException.class;
  }
}
