package dev.pluginhost.cli;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.upstream.process.ProcessId;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code stop}: asks the host to end, and waits until it has. */
@Command(description = "Stop the running host and its servers.")
final class StopCommand implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Mixin private final HostOptions options = new HostOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    HostClient client = options.host();
    ProcessId process = client.host().process();
    client.post("/api/stop", Json.object());
    // It is not this process's child, so there is nothing to wait on.
    for (long deadline = System.nanoTime() + PATIENCE.toNanos();
        process.isAlive();
        Thread.sleep(20)) {
      if (System.nanoTime() - deadline > 0) {
        throw new CommandException(
            CommandException.FAILED,
            "The host (process " + process.pid() + ") has not ended within " + Text.of(PATIENCE));
      }
    }
    if (options.json()) {
      options.shell().printJson(Json.object().put("stopped", process.pid()));
    } else {
      options.shell().print("Stopped the host at " + client.host().url());
    }
    return 0;
  }
}
