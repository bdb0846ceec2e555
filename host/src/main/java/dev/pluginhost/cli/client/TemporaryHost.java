package dev.pluginhost.cli.client;

import dev.pluginhost.app.ConfiguredFormatter;
import dev.pluginhost.app.Host;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.project.Projects;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.util.Optional;

/** A host inside a command, which no other client can find, and which ends with the command. */
public final class TemporaryHost implements AutoCloseable {
  private final Host host;
  private final HostClient client;
  private final Runnable restoreOutput;
  private final Thread atExit;

  private TemporaryHost(Host host, HostClient client, Runnable restoreOutput) {
    this.host = host;
    this.client = client;
    this.restoreOutput = restoreOutput;
    // Ctrl-C must leave no server behind.
    atExit = new Thread(() -> abort(host));
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  /** It opens no project until asked, and logs to the usual files alone. */
  static TemporaryHost start(Environment environment) throws IOException {
    Secrets secrets = new Secrets();
    Runnable restoreLog =
        Logs.divertToFiles(new ConfiguredFormatter(environment, secrets), environment.state());
    // Whatever a Java plugin prints must stay out of the command's output.
    PrintStream out = System.out;
    System.setOut(System.err);
    Runnable restoreOutput =
        () -> {
          System.setOut(out);
          restoreLog.run();
        };
    AccessToken token = AccessToken.random();
    HttpOptions http = new HttpOptions(InetAddress.getLoopbackAddress(), 0, token, true, false);
    Host host = null;
    try {
      host = Host.create(environment, secrets, Optional.of(http));
      return new TemporaryHost(host, HostClient.connect(host.listen(false), token), restoreOutput);
    } catch (IOException | RuntimeException e) {
      if (host != null) {
        host.close();
      }
      restoreOutput.run();
      throw e;
    }
  }

  /** Closing a project cancels its calls, for which the host would otherwise wait. */
  private static void abort(Host host) {
    host.get(Projects.class).all().forEach(open -> open.project().close().join());
    host.close();
  }

  HostClient client() {
    return client;
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      return;
    }
    try {
      host.close();
    } finally {
      restoreOutput.run();
    }
  }
}
