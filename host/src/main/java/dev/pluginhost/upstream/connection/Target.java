package dev.pluginhost.upstream.connection;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.ServerOutput;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One server, with what its connections hand down to each other. */
public final class Target {
  private static final int KEPT_OUTPUT_LINES = 200;

  final Launch launch;
  final TransportProvider provider;
  final OutputTail output;
  final ServerOutput log;
  private final Path root;

  /** Spares a legacy server the probe for the modern revision, which some do not survive. */
  volatile boolean seemsLegacy;

  volatile Habits habits = new Habits();

  Target(
      Launch launch, TransportProvider provider, Path root, Secrets secrets, Scheduler scheduler) {
    this.launch = launch;
    this.provider = provider;
    this.root = root;
    this.output = new OutputTail(KEPT_OUTPUT_LINES, secrets);
    this.log = new ServerOutput(launch.name(), () -> scheduler.elapsed().toNanos());
  }

  /** The server's last lines of output, across its restarts. */
  public List<String> output() {
    return output.lines();
  }

  /** The user may have mended the server. */
  public void forgetHabits() {
    habits = new Habits();
  }

  /**
   * Those of {@code capabilities} that the settings let the server know of, and roots, which the
   * host can answer.
   */
  ObjectNode offered(ObjectNode capabilities) {
    ObjectNode offered = Json.object().setAll(capabilities);
    offered.putObject("roots");
    Stream.of(Setting.ELICITATION, Setting.SAMPLING, Setting.ROOTS)
        .filter(setting -> !launch.settings().flag(setting))
        .forEach(setting -> offered.remove(setting.key()));
    return offered;
  }

  boolean isOverHttp() {
    return Set.of("http", "https").contains(launch.endpoint().scheme());
  }

  ObjectNode roots() {
    return Roots.of(root);
  }
}
