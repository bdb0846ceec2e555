package dev.pluginhost.cli.install;

import static java.nio.charset.Charset.defaultCharset;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.ImmutableList;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.runtime.system.Processes;
import dev.pluginhost.upstream.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the programs that agents' files name, each once, to see whether they still can. */
final class ProgramTrials {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int SHOWN_OUTPUT = 300;

  private final Environment environment;
  private final Map<List<String>, Optional<String>> problems = new HashMap<>();

  ProgramTrials(Environment environment) {
    this.environment = environment;
  }

  /** What is wrong with the host that these words start, if anything. */
  Optional<String> problemWith(List<String> program) {
    return problems.computeIfAbsent(
        program,
        words -> {
          try {
            return run(words);
          } catch (IOException e) {
            return Optional.of(Text.of(e));
          }
        });
  }

  private Optional<String> run(List<String> program) throws IOException {
    if (Programs.find(program.get(0), environment).isEmpty()) {
      return Optional.of(program.get(0) + " is not there, or cannot be run");
    }
    List<String> command = ImmutableList.<String>builder().addAll(program).add("--version").build();
    // A file, since a child that hangs would hold a pipe open.
    Path output = Files.createTempFile(HostIdentity.NAME, ".txt");
    try {
      ProcessBuilder builder = new ProcessBuilder(Programs.commandLine(command, environment));
      builder.environment().clear();
      builder.environment().putAll(environment.variables());
      Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
      process.getOutputStream().close();
      if (process
          .onExit()
          .completeOnTimeout(process, PATIENCE.toMillis(), MILLISECONDS)
          .join()
          .isAlive()) {
        Processes.descendants(process.toHandle()).forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        return Optional.of(program.get(0) + " did not answer within " + Text.of(PATIENCE));
      }
      String said = Text.oneLine(new String(Files.readAllBytes(output), defaultCharset())).strip();
      return process.exitValue() == 0 && said.contains(HostIdentity.NAME)
          ? Optional.empty()
          : Optional.of(
              "%s ended with code %s: %s"
                  .formatted(
                      program.get(0), process.exitValue(), Text.shorten(said, SHOWN_OUTPUT)));
    } finally {
      output.toFile().delete();
    }
  }
}
