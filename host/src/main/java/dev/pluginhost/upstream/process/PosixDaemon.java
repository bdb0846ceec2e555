package dev.pluginhost.upstream.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Gets a session from {@code setsid}, or on macOS, which has none, a group from job control. */
final class PosixDaemon implements Daemon {
  private final Process shell;

  PosixDaemon(List<String> command, Environment environment, Map<String, String> variables)
      throws IOException {
    Optional<Path> setsid = Programs.setsid(environment);
    // Only bash does job control without a terminal. On macOS /bin/sh may be set to another.
    List<String> line =
        setsid.isEmpty() && Programs.find("/bin/bash", environment).isPresent()
            ? Lists.newArrayList("/bin/bash", "-c", "set -m; \"$@\" & wait $!", "sh")
            : Lists.newArrayList("/bin/sh", "-c", "\"$@\" & wait $!", "sh");
    setsid.ifPresent(program -> line.add(program.toString()));
    line.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .directory(environment.directory().toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(variables);
    shell = builder.start();
    shell.getOutputStream().close();
  }

  @Override
  public OptionalInt exitCode() {
    return shell.isAlive() ? OptionalInt.empty() : OptionalInt.of(shell.exitValue());
  }

  @Override
  public String complaint() throws IOException {
    return new String(shell.getErrorStream().readNBytes(MAX_COMPLAINT_BYTES), UTF_8);
  }

  @Override
  public void close() {
    shell.destroyForcibly();
  }
}
