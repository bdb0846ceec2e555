package dev.pluginhost.plugin.js.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.base.logging.OutputLimiter;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.plugin.js.protocol.Frame;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.slf4j.Logger;

/**
 * A Bun process shares its standard streams with the plugin, its native code and its children. So
 * frames go over a socket, and all that is printed is the plugin's output.
 */
final class BunWire implements Wire {
  private static final Logger log = MaskedLogger.of(BunWire.class);
  private static final int MAX_LINE = 16 << 10;

  /** Bun ends the report of a crash with advice on where to send it. */
  private static final Pattern CAUSE = Pattern.compile("^(panic|error)\\b");

  private final WorkerSocket socket;
  private final Process process;
  private final OutputLimiter output;

  BunWire(WorkerSocket socket, Process process, OutputLimiter output) {
    this.socket = socket;
    this.process = process;
    this.output = output;
  }

  @Override
  public BufferedReader frames() throws IOException {
    return socket.accept();
  }

  @Override
  public void write(Frame frame) throws IOException {
    socket.write(frame.bytes());
  }

  @Override
  public boolean survivesInterrupts() {
    return false;
  }

  @Override
  public void readErrors(Consumer<String> complaints) throws IOException {
    try {
      readLines(
          process.errorReader(UTF_8),
          line -> {
            print(line);
            if (CAUSE.matcher(line).find()) {
              complaints.accept(line);
            }
          });
    } finally {
      socket.stopListening();
    }
  }

  /** Blocks while the worker lives. */
  void readOutput() {
    try {
      readLines(process.inputReader(UTF_8), this::print);
    } catch (IOException e) {
      log.debug("Cannot read the output of JavaScript worker {}", process.pid(), e);
    }
  }

  @Override
  public void close() {
    socket.close();
  }

  private synchronized void print(String line) {
    output.print(line);
  }

  /** Drops the rest of a long line, which {@code readLine} would collect without end. */
  private static void readLines(Reader source, Consumer<String> lines) throws IOException {
    StringBuilder line = new StringBuilder();
    char[] chunk = new char[4096];
    try (source) {
      for (int count = source.read(chunk); count >= 0; count = source.read(chunk)) {
        for (int i = 0; i < count; i++) {
          if (chunk[i] == '\n') {
            lines.accept(line.toString());
            line.setLength(0);
          } else if (line.length() < MAX_LINE) {
            line.append(chunk[i]);
          }
        }
      }
    }
    lines.accept(line.toString());
  }
}
