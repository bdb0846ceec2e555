package dev.pluginhost.cli.client;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.base.platform.Text;
import dev.pluginhost.serve.http.HostRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of a command that is about a project or a host. */
public final class HostOptions {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The host's port, if several are running.")
  private @Nullable Integer port;

  @Option(
      names = "--directory",
      paramLabel = "DIR",
      description = "The project. Naming one opens it, and runs its plugins and servers.")
  private @Nullable Path directory;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  public Shell shell() {
    return Shell.of(requireNonNull(command));
  }

  public boolean json() {
    return json;
  }

  /** The directory that the command is about: the named one, or else the current one. */
  public Path directory() throws IOException {
    return shell().directory(directory);
  }

  /** The first running host that knows the token, with no project chosen. */
  public HostClient host() throws IOException {
    List<CommandException> refusals = new ArrayList<>();
    for (HostRecord host : records()) {
      try {
        return HostClient.connect(host, shell().token());
      } catch (CommandException refusal) {
        refusals.add(refusal);
      }
    }
    throw refusals.isEmpty() ? noHost(port == null ? "" : " on port " + port) : refusals.get(0);
  }

  static CommandException noHost(String where) {
    return new CommandException(
        CommandException.NO_HOST,
        "No host is running" + where + ". Start one with \"plugin-host serve\"");
  }

  /** The project that the command is about. It fails if a host is there and cannot be used. */
  public ChosenProject project() throws IOException {
    return choose(port == null && records().isEmpty() ? Optional.empty() : Optional.of(host()));
  }

  /** The same project, for a command that does without a host that cannot be used. */
  public ChosenProject projectDespiteHost() throws IOException {
    Optional<HostClient> host = Optional.empty();
    try {
      host = Optional.of(host());
    } catch (CommandException unusable) {
      if (!records().isEmpty()) {
        shell().err().println("warning: going on without the running host. " + Text.of(unusable));
      }
    }
    return choose(host);
  }

  /** For a command that has these options too: what stands before its subcommand would be lost. */
  public void requireNoneBeforeSubcommand() {
    CommandLine.ParseResult own = requireNonNull(command).commandLine().getParseResult();
    if (own.hasSubcommand() && !own.matchedArgs().isEmpty()) {
      throw new CommandException(
          CommandException.USAGE,
          "Put everything after \"" + own.subcommand().commandSpec().qualifiedName() + "\"");
    }
  }

  /** Whether {@code --directory} was given. */
  public boolean namesDirectory() {
    return directory != null;
  }

  private ChosenProject choose(Optional<HostClient> host) throws IOException {
    return namesDirectory()
        ? ChosenProject.named(shell(), host, directory())
        : ChosenProject.around(shell(), host, directory(), port != null);
  }

  private List<HostRecord> records() {
    return HostRecord.running(shell().environment()).stream()
        .filter(host -> port == null || host.port() == port)
        .toList();
  }
}
