package dev.pluginhost.base.platform;

import dev.pluginhost.base.masking.MaskedLogger;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;

/** One warning for a folder that is full or read-only, however many parts of the host meet it. */
public final class WriteFailures {
  private static final Logger log = MaskedLogger.of(WriteFailures.class);

  /** Static as the log is, whose own file may be the first to fail. */
  private static final Set<Path> reported = ConcurrentHashMap.newKeySet();

  private WriteFailures() {}

  /** For a write that the host can do without. {@code root} is one of its three folders. */
  public static void report(Path root, Exception failure) {
    if (reported.add(root)) {
      log.warn(
          "Cannot write in {}: {}. Tools go on working, but the next host and the command line will lack what belongs there",
          root,
          Text.of(failure));
    }
  }
}
