package dev.pluginhost.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pluginhost.app.Host;
import dev.pluginhost.app.ProcessHost;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.install.ClassArchive;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.Projects;
import dev.pluginhost.serve.bridge.Demand;
import dev.pluginhost.serve.endpoint.StdioEndpoint;
import dev.pluginhost.serve.http.HostRecord;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.upstream.process.ChildProcesses;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.logging.Level;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code serve}: runs the host until it is stopped. */
@Command(description = "Run the host.")
final class ServeCommand implements Callable<Integer> {
  private static final Logger log = MaskedLogger.of(ServeCommand.class);

  /** The command lines that somebody is most often waiting for. */
  private static final Pattern USUAL =
      Pattern.compile("serve(?<demand>\n--on-demand)?(\n--port\n(?<port>[0-9]{1,5}))?");

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Default: " + HttpOptions.DEFAULT_PORT + "; 0 takes any free port.")
  private @Nullable Integer port;

  @Option(names = "--hostname", paramLabel = "H", description = "Default: ${DEFAULT-VALUE}.")
  private String hostname = "127.0.0.1";

  @Option(
      names = "--stdio",
      description = "Serve one agent on standard input and output, and bind no port.")
  private boolean stdio;

  @Option(
      names = "--directory",
      paramLabel = "DIR",
      description = "The default project. Default: the current directory.")
  private @Nullable Path directory;

  @Option(names = "--no-auth", description = "Ask for no token. On loopback only.")
  private boolean noAuth;

  @Mixin private final TlsOptions tls = new TlsOptions();

  @Option(names = "--verbose", description = "Log details too.")
  private boolean verbose;

  @Option(
      names = "--on-demand",
      description =
          "As agents start it: only if no host is running, with no project open, and until it is no longer used.")
  private boolean onDemand;

  /** What a host does between its creation and its end. */
  @FunctionalInterface
  private interface Service {
    void run(Host host) throws IOException;
  }

  @Override
  public Integer call() throws IOException {
    return call(Shell.of(requireNonNull(command)));
  }

  /** Reads a usual command line without the parser, which would take a fifth of the start. */
  static Optional<ServeCommand> ofUsual(String... words) {
    Matcher usual = USUAL.matcher(String.join("\n", words));
    if (!usual.matches()) {
      return Optional.empty();
    }
    ServeCommand serve = new ServeCommand();
    serve.onDemand = usual.group("demand") != null;
    serve.port = usual.group("port") == null ? null : Integer.valueOf(usual.group("port"));
    return Optional.of(serve);
  }

  int call(Shell shell) throws IOException {
    if (onDemand) {
      serveOnDemand(shell);
      return 0;
    }
    Environment environment = shell.environmentIn(shell.directory(directory));
    if (stdio) {
      run(
          environment,
          Optional.empty(),
          host -> {
            adviseIfEmpty(host.get(Projects.class).own(), environment);
            host.get(StdioEndpoint.class)
                .serve(
                    System.in, new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
          });
    } else {
      run(
          environment,
          Optional.of(httpOptions(shell, requireNonNullElse(port, HttpOptions.DEFAULT_PORT))),
          host -> {
            log.info("Serving {} at {}/mcp", environment.directory(), host.listen(true).url());
            adviseIfEmpty(host.get(Projects.class).own(), environment);

            host.get(Lifecycle.class).awaitStopRequest();
          });
    }
    return 0;
  }

  private void serveOnDemand(Shell shell) throws IOException {
    if (stdio || directory != null) {
      throw new CommandException(
          CommandException.USAGE, "--on-demand goes with neither --stdio nor --directory");
    }
    try (OnDemandStart start = new OnDemandStart(shell.environment())) {
      if (start.isNeeded(shell.token())) {
        run(
            start.environment(),
            Optional.of(httpOptions(shell, port == null ? start.port() : port)),
            host -> {
              host.get(Demand.class).follow(Program.ownJar());
              HostRecord record = host.listen(false);
              start.remember(record.port());
              log.info("Serving on demand at {}", record.url());
              new ClassArchive(start.environment(), host.get(ChildProcesses.class))
                  .makeLater(Program.ownJar(), host.get(Scheduler.class), host.get(Executor.class));
              host.get(Lifecycle.class).awaitStopRequest();
            });
      }
    }
  }

  private void run(Environment environment, Optional<HttpOptions> http, Service service)
      throws IOException {
    try (Host host = ProcessHost.create(environment, http, verbose ? Level.FINE : Level.INFO)) {
      service.run(host);
    }
  }

  private HttpOptions httpOptions(Shell shell, int port) throws IOException {
    if (port < 0 || port > 65535) {
      throw new CommandException(CommandException.USAGE, "--port must be from 0 to 65535");
    }
    InetAddress address = InetAddress.getByName(hostname);
    if (noAuth && !address.isLoopbackAddress()) {
      throw new CommandException(CommandException.USAGE, "--no-auth is accepted on loopback only");
    }
    return tls.applyTo(new HttpOptions(address, port, shell.token(), !noAuth, true), shell);
  }

  private static void adviseIfEmpty(Project project, Environment environment) {
    Futures.whenDone(
        project.viewWhen(view -> !view.contributions().loading()),
        view -> {
          if (view.servers().isEmpty() && view.plugins().statuses().isEmpty()) {
            Path config = environment.openCodeConfig();
            log.info(
                "Nothing is configured yet. Add a server to {}, or drop a plugin into {}; either applies at once",
                config.resolve("opencode.json"),
                config.resolve("plugins"));
            log.info(
                "For example: {\"mcp\": {\"memory\": {\"type\": \"local\", \"command\": [\"npx\", \"-y\", \"@modelcontextprotocol/server-memory\"]}}}");
            log.info(
                "\"plugin-host demo\" shows a recovery without any config, and \"plugin-host token\" prints the token that agents need");
          }
        },
        alreadyLogged -> {});
  }
}
