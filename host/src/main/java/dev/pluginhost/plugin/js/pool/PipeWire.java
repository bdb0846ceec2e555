package dev.pluginhost.plugin.js.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.plugin.js.protocol.Frame;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.function.Consumer;
import org.slf4j.Logger;

/** The standard streams of a worker JVM, whose scripts cannot reach them. */
record PipeWire(Process process) implements Wire {
  private static final Logger log = MaskedLogger.of(PipeWire.class);

  @Override
  public BufferedReader frames() {
    return process.inputReader(UTF_8);
  }

  @Override
  public void write(Frame frame) throws IOException {
    frame.writeTo(process.getOutputStream());
  }

  @Override
  public boolean survivesInterrupts() {
    return true;
  }

  @Override
  public void readErrors(Consumer<String> complaints) throws IOException {
    try (BufferedReader lines = process.errorReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        log.debug("JavaScript worker {}: {}", process.pid(), line);
        if (!line.isBlank() && !line.startsWith("\t")) {
          complaints.accept(line);
        }
      }
    }
  }

  @Override
  public void close() {}
}
