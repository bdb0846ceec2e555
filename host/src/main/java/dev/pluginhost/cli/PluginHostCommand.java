package dev.pluginhost.cli;

import com.google.common.collect.ImmutableMap;
import dev.pluginhost.app.StartException;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.attach.AttachCommand;
import dev.pluginhost.cli.attach.HookCommand;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.demo.DemoCommand;
import dev.pluginhost.cli.install.InstallCommand;
import dev.pluginhost.cli.install.UninstallCommand;
import dev.pluginhost.cli.logs.LogsCommand;
import dev.pluginhost.cli.plugins.PluginCommand;
import dev.pluginhost.cli.servers.McpCommand;
import dev.pluginhost.cli.tools.CallCommand;
import dev.pluginhost.cli.tools.PromptsCommand;
import dev.pluginhost.cli.tools.ResourcesCommand;
import dev.pluginhost.cli.tools.ToolsCommand;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.project.ProjectException;
import dev.pluginhost.upstream.oauth.LoginCommands;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The root of the command line. */
@Command(
    name = HostIdentity.NAME,
    description =
        "Runs OpenCode plugins and MCP servers, and keeps their tools alive through every drop.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = PluginHostCommand.Version.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Success",
      "1:It failed, or found a fault",
      "2:The command line is wrong",
      "3:No host is running"
    })
public final class PluginHostCommand implements Shell.Holder {
  private static final Map<String, Class<?>> COMMANDS =
      ImmutableMap.<String, Class<?>>builder()
          .put("serve", ServeCommand.class)
          .put("start", StartCommand.class)
          .put("stop", StopCommand.class)
          .put("status", StatusCommand.class)
          .put("install", InstallCommand.class)
          .put("uninstall", UninstallCommand.class)
          .put("attach", AttachCommand.class)
          .put("hook", HookCommand.class)
          .put("mcp", McpCommand.class)
          .put("plugin", PluginCommand.class)
          .put("tools", ToolsCommand.class)
          .put("call", CallCommand.class)
          .put("resources", ResourcesCommand.class)
          .put("prompts", PromptsCommand.class)
          .put("logs", LogsCommand.class)
          .put("config", ConfigCommand.class)
          .put("doctor", DoctorCommand.class)
          .put("trust", TrustCommand.class)
          .put("token", TokenCommand.class)
          .put("dashboard", DashboardCommand.class)
          .put("demo", DemoCommand.class)
          .put("completion", CompletionCommand.class)
          .buildOrThrow();

  private final Shell shell;

  private PluginHostCommand(Shell shell) {
    this.shell = shell;
  }

  /** Runs one command line, and returns its exit code. */
  public static int run(Shell shell, String... args) {
    Optional<ServeCommand> serve = ServeCommand.ofUsual(args);
    int exitCode;
    if (serve.isPresent()) {
      exitCode = reporting(shell, () -> serve.get().call(shell));
    } else if (List.of(args).equals(List.of("rehearse"))) {
      // What the parser loads would be in the archive, and so in the memory of every host.
      exitCode = reporting(shell, () -> Rehearsal.run(shell));
    } else {
      exitCode = parser(shell, args).execute(args);
    }
    shell.out().flush();
    shell.err().flush();
    return exitCode;
  }

  /** A parser that knows at least the command that {@code args} names. */
  static CommandLine parser(Shell shell, String... args) {
    CommandLine root = new CommandLine(new PluginHostCommand(shell));
    // Each command costs start-up time to inspect, and only help and completion need them all.
    boolean onlyOne =
        args.length > 0 && COMMANDS.containsKey(args[0]) && !args[0].equals("completion");
    COMMANDS.forEach(
        (name, command) -> {
          if (!onlyOne || name.equals(args[0])) {
            root.addSubcommand(name, command);
          }
        });
    return root.setOut(shell.out())
        .setErr(shell.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((mistake, words) -> explain(mistake, shell))
        .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, shell));
  }

  @Override
  public Shell shell() {
    return shell;
  }

  /**
   * The whole help would push the mistake off the screen, unless a list of commands is the cure.
   */
  private static int explain(CommandLine.ParameterException mistake, Shell shell) {
    CommandLine command = mistake.getCommandLine();
    shell.note(Text.of(mistake));
    if (CommandLine.UnmatchedArgumentException.printSuggestions(mistake, shell.err())) {
      return CommandException.USAGE;
    }
    if (command.getSubcommands().isEmpty()) {
      shell.err().print("Usage: " + command.getHelp().synopsis("Usage: ".length()));
      shell.note("\"" + command.getCommandSpec().qualifiedName() + " --help\" says more");
    } else {
      command.usage(shell.err());
    }
    return CommandException.USAGE;
  }

  private static int reporting(Shell shell, Callable<Integer> command) {
    try {
      return command.call();
    } catch (Exception e) {
      return report(e, shell);
    }
  }

  private static int report(Exception failure, Shell shell) {
    if (!(failure instanceof CommandException
        || failure instanceof IOException
        || failure instanceof UncheckedIOException
        || failure instanceof InvalidPathException
        || failure instanceof StartException
        || failure instanceof ProjectException
        || failure instanceof ConfigException)) {
      failure.printStackTrace(shell.err());
      return CommandException.FAILED;
    }
    shell.note(HostIdentity.NAME + ": " + Text.of(failure));
    if (failure instanceof LoginCommands.AmbiguousNameException) {
      return CommandException.USAGE;
    }
    return failure instanceof CommandException known ? known.exitCode() : CommandException.FAILED;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {HostIdentity.NAME + " " + HostIdentity.VERSION};
    }
  }
}
