package dev.pluginhost.upstream.process;

import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A program that is starting, and is to outlive this process and the agent above it. Agents end
 * their servers by descent, by process group or by job object, and it escapes all three.
 *
 * <p>A shell stands between the two. It passes on an early exit, and {@link #close} ends it, which
 * breaks the line of descent.
 */
public interface Daemon extends AutoCloseable {
  int MAX_COMPLAINT_BYTES = 2000;

  /**
   * Starts {@code command} in the directory of {@code environment}, with exactly these variables.
   */
  static Daemon start(List<String> command, Environment environment, Map<String, String> variables)
      throws IOException {
    return environment.os() == Environment.Os.WINDOWS
        ? new WindowsDaemon(command, environment, variables)
        : new PosixDaemon(command, environment, variables);
  }

  /** Empty while it runs. */
  OptionalInt exitCode();

  /** The beginning of what it wrote to standard error, once it has ended. */
  String complaint() throws IOException;

  /** Lets go of the program, which keeps running. */
  @Override
  void close();
}
