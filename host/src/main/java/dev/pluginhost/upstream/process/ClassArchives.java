package dev.pluginhost.upstream.process;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.slf4j.Logger;

/**
 * Makes a JVM's archive of its classes, which shortens each later start. That takes a rehearsal of
 * some seconds, so it is done once, after the host has settled.
 */
public final class ClassArchives {
  private static final Logger log = MaskedLogger.of(ClassArchives.class);
  private static final Duration SETTLING_TIME = Duration.ofSeconds(5);
  private static final Duration REHEARSAL_LIMIT = Duration.ofMinutes(3);

  /** Starts a JVM with this option, which loads what a real run would, and ends. */
  @FunctionalInterface
  public interface Rehearsal {
    ChildProcess start(String option) throws IOException;
  }

  /** Work without which everything still runs, if more slowly. */
  @FunctionalInterface
  public interface Task {
    void run() throws IOException, InterruptedException;
  }

  private ClassArchives() {}

  public static void whenSettled(Scheduler scheduler, Executor executor, Task task) {
    Runnable attempt =
        () -> {
          try {
            task.run();
          } catch (IOException | InterruptedException e) {
            log.debug("No class archive was made", e);
          }
        };
    scheduler.schedule(SETTLING_TIME, () -> executor.execute(attempt));
  }

  public static void make(Path archive, Rehearsal rehearsal)
      throws IOException, InterruptedException {
    Path draft = PrivateFiles.draftBeside(archive);
    ChildProcess child = rehearsal.start("-XX:ArchiveClassesAtExit=" + draft);
    try {
      Process jvm = child.process();
      boolean ended = jvm.waitFor(REHEARSAL_LIMIT.toSeconds(), SECONDS);
      // The JVM leaves it read-only, and Windows would then not delete it.
      if (!draft.toFile().setWritable(true) || !ended || jvm.exitValue() != 0) {
        throw new IOException("the rehearsal did not end well");
      }
      BusyFiles.replace(draft, archive);
    } finally {
      child.end();
      BusyFiles.delete(draft);
    }
  }

  /** The option by which a JVM uses the archive. */
  public static String option(Path archive) {
    return "-XX:SharedArchiveFile=" + archive;
  }
}
