package dev.pluginhost.app;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.HeapSizing;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.upstream.process.LoginPath;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.logging.Level;

/** Makes the host that a process is there for: it takes over the log, and ends with the JVM. */
public final class ProcessHost {
  /** By then the first calls have been answered. */
  private static final Duration SETTLING_TIME = Duration.ofSeconds(1);

  private ProcessHost() {}

  public static Host create(Environment environment, Optional<HttpOptions> http, Level level) {
    Secrets secrets = new Secrets();
    Logs.installForHost(level, new ConfiguredFormatter(environment, secrets), environment.state());
    // Whatever a Java plugin prints must stay out of the protocol.
    System.setOut(System.err);
    Host host = Host.create(LoginPath.complete(environment), secrets, http);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  host.close();
                  Logs.flush();
                }));
    host.get(Scheduler.class)
        .schedule(SETTLING_TIME, () -> host.get(Executor.class).execute(HeapSizing::fit));
    HeapSizing.shrinkWhenIdle(host.get(Scheduler.class), host.get(Executor.class));
    return host;
  }
}
