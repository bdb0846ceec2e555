package dev.pluginhost.cli.client;

import dev.pluginhost.app.ConfiguredFormatter;
import dev.pluginhost.app.Host;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.ConfigSource;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.ScopeKind;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HttpOptions;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A host inside a command, which no other client can find, and which ends with the command. */
public final class TemporaryHost implements AutoCloseable {
  private final Host host;
  private final Runnable restoreOutput;
  private final Thread atExit;
  private final List<Project> opened = new CopyOnWriteArrayList<>();

  private TemporaryHost(
      Environment environment, Secrets secrets, Optional<HttpOptions> http, Runnable restoreLog) {
    // Whatever a Java plugin prints must stay out of the command's output.
    PrintStream out = System.out;
    System.setOut(System.err);
    restoreOutput =
        () -> {
          System.setOut(out);
          restoreLog.run();
        };
    try {
      host = Host.create(environment, secrets, http);
    } catch (RuntimeException e) {
      restoreOutput.run();
      throw e;
    }
    // Ctrl-C must leave no server behind.
    atExit = new Thread(this::abort);
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  /** It opens no project until asked, and logs to the usual files alone. */
  static TemporaryHost start(Environment environment, AccessToken token) {
    Secrets secrets = new Secrets();
    return new TemporaryHost(
        environment,
        secrets,
        Optional.of(new HttpOptions(InetAddress.getLoopbackAddress(), 0, token, true, false)),
        Logs.divertToFiles(new ConfiguredFormatter(environment, secrets), environment.state()));
  }

  /** For a command that has diverted the log itself. Closing runs {@code restoreLog}. */
  public static TemporaryHost withoutPort(
      Environment environment, Secrets secrets, Runnable restoreLog) {
    return new TemporaryHost(environment, secrets, Optional.empty(), restoreLog);
  }

  /** A failure closes the host. */
  HostClient connect(AccessToken token) throws IOException {
    try {
      return HostClient.connect(host.listen(false), token);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** A scope with a config of the command's own. */
  public Project open(ScopeKind kind, Path directory, ConfigSource config) {
    Project project = host.get(Project.Factory.class).open(kind, directory, config);
    opened.add(project);
    return project;
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      return;
    }
    try {
      end();
    } finally {
      restoreOutput.run();
    }
  }

  /** Closing a project cancels its calls, for which the host would otherwise wait. */
  private void abort() {
    host.get(Projects.class).all().forEach(open -> open.project().close().join());
    end();
  }

  private void end() {
    opened.forEach(project -> project.close().join());
    host.close();
  }
}
