package dev.pluginhost.upstream.connection;

import com.google.common.collect.EvictingQueue;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.util.List;
import java.util.Queue;

/** The last lines that a server wrote for people. */
public final class OutputTail {
  private static final int SHOWN_LINE_LENGTH = 500;

  private final Queue<String> lines;
  private final Secrets secrets;

  public OutputTail(int capacity, Secrets secrets) {
    this.lines = EvictingQueue.create(capacity);
    this.secrets = secrets;
  }

  synchronized void add(String line) {
    if (!line.isBlank()) {
      lines.add(line);
    }
  }

  /** Cleaning waits until here, so that a flood of lines costs next to nothing. */
  public synchronized List<String> lines() {
    return lines.stream()
        .map(
            line ->
                Text.shorten(secrets.mask(Text.oneLine(line)), SHOWN_LINE_LENGTH).stripTrailing())
        .toList();
  }
}
