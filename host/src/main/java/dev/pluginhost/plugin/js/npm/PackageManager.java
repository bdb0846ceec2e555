package dev.pluginhost.plugin.js.npm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import dev.pluginhost.upstream.process.Programs;
import jakarta.inject.Inject;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import org.slf4j.Logger;

/** Runs the machine's npm or bun on a folder that has a {@code package.json}. */
final class PackageManager {
  private static final Logger log = MaskedLogger.of(PackageManager.class);
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(10);
  private static final int LINES_QUOTED = 6;
  private static final Pattern CREDENTIALS = Pattern.compile("(?<=://)[^/@\\s]+@");

  private final Environment environment;
  private final ChildProcesses children;
  private final Executor executor;
  private final Scheduler scheduler;

  @Inject
  PackageManager(
      Environment environment, ChildProcesses children, Executor executor, Scheduler scheduler) {
    // The variable also reaches the npm that npm starts to prepare a git dependency.
    this.environment = environment.with(Map.of("npm_config_ignore_scripts", "true"));
    this.children = children;
    this.executor = executor;
    this.scheduler = scheduler;
  }

  void install(Dependencies what, Path folder, Duration limit)
      throws IOException, InterruptedException {
    List<String> command = command(what);
    log.info("Installing {} with {}", what, command.get(0));
    ChildProcess child = children.start(command, folder, environment.variables());
    Process process = child.process();
    CompletableFuture<String> output = firstLines(process.inputReader(UTF_8));
    CompletableFuture<String> errors = firstLines(process.errorReader(UTF_8));
    try {
      process.getOutputStream().close();
      await(process, what, limit);
    } finally {
      child.end();
      // Its folder is removed next, and it must not be writing to it then.
      process.waitFor();
    }
    if (process.exitValue() != 0) {
      throw new IOException(
          "Cannot install %s: %s exited with code %d: %s"
              .formatted(
                  what,
                  command.get(0),
                  process.exitValue(),
                  errors.join().isEmpty() ? output.join() : errors.join()));
    }
    log.info("Installed {}", what);
  }

  /** By the host's clock, which stands still while the machine sleeps. */
  private void await(Process process, Dependencies what, Duration limit)
      throws IOException, InterruptedException {
    Duration start = scheduler.elapsed();
    for (Duration waited = Duration.ZERO; waited.compareTo(limit) < 0; ) {
      if (!waited.isZero()) {
        log.info("Still installing {} after {} s", what, waited.toSeconds());
      }
      long step = Math.min(PROGRESS_INTERVAL.toMillis(), limit.minus(waited).toMillis() + 1);
      if (process.waitFor(step, MILLISECONDS)) {
        return;
      }
      waited = scheduler.elapsed().minus(start);
    }
    throw new IOException(
        "Cannot install %s: not done within %d ms (pluginHost.pluginInstallTimeout)"
            .formatted(what, limit.toMillis()));
  }

  private List<String> command(Dependencies what) throws IOException {
    if (Programs.find("npm", environment).isPresent()) {
      // --force accepts peer dependencies that conflict, as bun does. There is no --prefix, with
      // which npm on Windows would link the folder into itself.
      return List.of(
          "npm",
          "install",
          "--workspaces=false",
          "--ignore-scripts",
          "--force",
          "--no-audit",
          "--no-fund",
          "--no-update-notifier",
          "--loglevel=error");
    }
    if (Programs.find("bun", environment).isPresent()) {
      return List.of("bun", "install", "--ignore-scripts");
    }
    throw new IOException(
        "Cannot install " + what + ": neither npm nor bun is on the PATH. Install one of them");
  }

  /** Reads to the end, so that the installer never waits on a full pipe. */
  private CompletableFuture<String> firstLines(BufferedReader reader) {
    return CompletableFuture.supplyAsync(
        () -> {
          List<String> kept = new ArrayList<>();
          try (reader) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
              if (!line.isBlank() && kept.size() < LINES_QUOTED) {
                kept.add(Text.shorten(CREDENTIALS.matcher(line).replaceAll(""), 200));
              }
            }
          } catch (IOException closedWithTheProcess) {
            // What was read until then is all there is to quote.
          }
          return String.join("\n", kept);
        },
        executor);
  }
}
