package dev.pluginhost.plugin.js.pool;

import static java.util.stream.Collectors.joining;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.logging.OutputLimiter;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import jakarta.inject.Inject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Gives each run of a plugin a Bun process of its own. Native code shares its process's fate, its
 * environment and its working directory, so nothing less keeps plugins apart.
 */
public final class BunWorkers {
  private final Environment environment;
  private final ChildProcesses children;
  private final BunScripts scripts;
  private final Executor executor;
  private final Scheduler scheduler;

  @Inject
  BunWorkers(
      Environment environment,
      ChildProcesses children,
      BunScripts scripts,
      Executor executor,
      Scheduler scheduler) {
    this.environment = environment;
    this.children = children;
    this.scripts = scripts;
    this.executor = executor;
    this.scheduler = scheduler;
  }

  /**
   * Does not wait for the worker to come up.
   *
   * @param installed the {@code node_modules} folders that the host has installed for the plugin
   * @param printed told of each line that the plugin prints
   */
  public RealmLink open(
      Bun bun,
      RealmSpec spec,
      List<Path> installed,
      int megabytes,
      RealmListener listener,
      Consumer<String> printed)
      throws IOException {
    Path folder = scripts.folder();
    WorkerSocket socket = new WorkerSocket();
    List<String> command =
        List.of(
            bun.program().toString(),
            "--no-install",
            "--no-env-file",
            folder.resolve(BunScripts.MAIN).toString(),
            socket.path().toString(),
            Integer.toString(megabytes));
    ChildProcess child;
    try {
      // Not in the project, whose bunfig.toml could name code to run, trusted or not.
      child = children.start(command, folder, variables(spec, folder, installed));
      child.process().getOutputStream().close();
    } catch (IOException e) {
      socket.close();
      throw e;
    }
    OutputLimiter output = new OutputLimiter(printed, () -> scheduler.elapsed().toNanos());
    BunWire wire = new BunWire(socket, child.process(), output);
    executor.execute(wire::readOutput);
    Worker worker =
        new Worker(child, wire, executor, new Placement(scheduler), Placement.Group.SINGLE_RUN);
    return worker.start(spec.name(), spec, listener, scheduler);
  }

  /** Bun looks in {@code NODE_PATH} for what no {@code node_modules} above the importer holds. */
  private Map<String, String> variables(RealmSpec spec, Path folder, List<Path> installed) {
    String fallbacks =
        Stream.concat(Stream.of(folder.resolve("node_modules")), installed.stream())
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    return new Environment(spec.environment(), folder, environment.os())
        .with(Bun.VARIABLES)
        .with(Map.of("NODE_PATH", fallbacks))
        .variables();
  }
}
