package dev.pluginhost.plugin.js.pool;

import dev.pluginhost.plugin.js.protocol.Frame;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.function.Consumer;

/** Carries the frames of one worker. */
interface Wire {
  /** Blocks until the worker can be heard. */
  BufferedReader frames() throws IOException;

  void write(Frame frame) throws IOException;

  /** Whether a thread may write that could be interrupted meanwhile. */
  boolean survivesInterrupts();

  /** Blocks while the worker lives, and tells of each line that may explain its end. */
  void readErrors(Consumer<String> complaints) throws IOException;

  /** Tells the worker to exit, where the end of its standard input does not. */
  void close();
}
