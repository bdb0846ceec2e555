package dev.pluginhost.base.logging;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Passes on what a plugin or a server prints, line by line, at a rate that leaves the host's log
 * usable.
 */
public final class OutputLimiter {
  private static final int MAX_LINE = 8000;
  private static final int LINES_PER_WINDOW = 1000;
  private static final Duration WINDOW = Duration.ofSeconds(10);

  private final Consumer<String> lines;
  private final LongSupplier nanoTime;
  private long windowStart;
  private long printed;

  public OutputLimiter(Consumer<String> lines, LongSupplier nanoTime) {
    this.lines = lines;
    this.nanoTime = nanoTime;
    windowStart = nanoTime.getAsLong();
  }

  public void print(String text) {
    for (String line : text.lines().toList()) {
      if (!line.isBlank() && admit()) {
        lines.accept(Ascii.truncate(line, MAX_LINE, "..."));
      }
    }
  }

  /** Counts one entry of the log, and says whether it may be written. */
  public boolean admit() {
    if (nanoTime.getAsLong() - windowStart > WINDOW.toNanos()) {
      windowStart = nanoTime.getAsLong();
      printed = 0;
    }
    if (++printed == LINES_PER_WINDOW + 1) {
      lines.accept("(it prints too much; the next seconds of it are dropped)");
    }
    return printed <= LINES_PER_WINDOW;
  }
}
