package dev.pluginhost.upstream.process;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.BusyFiles;
import dev.pluginhost.base.platform.PrivateFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.slf4j.Logger;

/**
 * Makes a JVM's archive of its classes, which shortens each later start. That takes a rehearsal of
 * some seconds, so it is done once, after the host has settled.
 */
public final class ClassArchives {
  private static final Logger log = MaskedLogger.of(ClassArchives.class);
  private static final Duration SETTLING_TIME = Duration.ofSeconds(3);
  private static final Duration REHEARSAL_LIMIT = Duration.ofMinutes(3);

  /** How a JVM archives its classes. */
  public enum Format {
    /** Parsed classes, on top of the JDK's own archive. */
    DYNAMIC("-XX:ArchiveClassesAtExit=", "-XX:SharedArchiveFile="),
    /** Linked classes, and which of their methods to compile early. */
    AHEAD_OF_TIME("-XX:AOTCacheOutput=", "-XX:AOTCache=");

    private static final int FIRST_WITH_AOT_CACHE = 25;

    private final String writing;
    private final String reading;

    Format(String writing, String reading) {
      this.writing = writing;
      this.reading = reading;
    }

    /** The best that this release of Java has. */
    public static Format of(int release) {
      return release >= FIRST_WITH_AOT_CACHE ? AHEAD_OF_TIME : DYNAMIC;
    }

    public List<String> toWrite(Path archive) {
      // Adapters are machine code, and the archive may be read on another kind of processor.
      return this == AHEAD_OF_TIME
          ? List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching", writing + archive)
          : List.of(writing + archive);
    }

    public String toRead(Path archive) {
      return reading + archive;
    }
  }

  /** Starts a JVM with these options, which loads what a real run would, and ends. */
  @FunctionalInterface
  public interface Rehearsal {
    ChildProcess start(List<String> options) throws IOException;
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

  public static void make(Path archive, Format format, Rehearsal rehearsal)
      throws IOException, InterruptedException {
    Path draft = PrivateFiles.draftBeside(archive);
    ChildProcess child = rehearsal.start(format.toWrite(draft));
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
      BusyFiles.delete(Path.of(draft + ".config"));
    }
  }
}
