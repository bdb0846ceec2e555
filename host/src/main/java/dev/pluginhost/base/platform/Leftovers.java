package dev.pluginhost.base.platform;

import static java.util.Objects.requireNonNullElse;

import dev.pluginhost.base.concurrent.Scheduler;
import jakarta.inject.Inject;
import java.io.File;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Soon after the start, removes what crashes have left in the host's folders. */
final class Leftovers {
  private static final Duration SETTLING_TIME = Duration.ofSeconds(1);

  /** A younger draft may be one that another host is writing. */
  private static final Duration KEEP_DRAFTS = Duration.ofMinutes(10);

  private static final Duration KEEP_CRASH_REPORTS = Duration.ofDays(30);

  @Inject
  Leftovers(Environment environment, Scheduler scheduler, Executor executor) {
    Runnable sweep =
        () ->
            Stream.of(environment.state(), environment.cache(), environment.data())
                .forEach(folder -> sweep(folder.toFile(), scheduler.now()));
    scheduler.schedule(SETTLING_TIME, () -> executor.execute(sweep));
  }

  private static void sweep(File folder, Instant now) {
    for (File entry : requireNonNullElse(folder.listFiles(), new File[0])) {
      String name = entry.getName();
      if (PrivateFiles.isDraft(name)) {
        deleteIfOlder(entry, now.minus(KEEP_DRAFTS));
      } else if (name.startsWith("worker-crash-") && name.endsWith(".log")) {
        deleteIfOlder(entry, now.minus(KEEP_CRASH_REPORTS));
      } else if (entry.isDirectory()
          && !name.equals("node_modules")
          && !Files.isSymbolicLink(entry.toPath())) {
        sweep(entry, now);
      }
    }
  }

  private static void deleteIfOlder(File file, Instant limit) {
    if (file.lastModified() < limit.toEpochMilli()) {
      // One that stays is met again by the next host.
      boolean unused = file.delete();
    }
  }
}
