package dev.pluginhost.cli.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.serve.http.HostRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of a command that talks to a running host. */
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
    throw refusals.isEmpty()
        ? new CommandException(
            CommandException.NO_HOST,
            "No host is running"
                + (port == null ? "" : " on port " + port)
                + ". Start one with \"plugin-host serve\"")
        : refusals.get(0);
  }

  /**
   * The running host, for the named project, or the running OpenCode or open project that holds the
   * current directory, or the host's own if that is open.
   */
  public HostClient project() throws IOException {
    HostClient host = host();
    Path here = directory();
    if (directory != null) {
      return host.in(here);
    }
    List<OpenScope> open = host.scopes();
    return nearest(open.stream().filter(scope -> here.startsWith(scope.directory())))
        .or(() -> open.stream().filter(scope -> scope.kind() == OpenScope.Kind.OWN).findFirst())
        .orElseThrow(() -> nothingOpen(here, open))
        .client();
  }

  /** What a running host has open in exactly this directory, for a command that can do without. */
  public Optional<OpenScope> openHere(Predicate<OpenScope.Kind> wanted) throws IOException {
    HostClient host;
    try {
      host = host();
    } catch (CommandException unusable) {
      if (!records().isEmpty()) {
        shell().err().println("warning: going on without the running host. " + Text.of(unusable));
      }
      return Optional.empty();
    }
    Path here = directory();
    return nearest(
        host.scopes().stream()
            .filter(scope -> scope.directory().equals(here) && wanted.test(scope.kind()))
            // Naming a directory is trust enough to see its own config.
            .filter(scope -> directory == null || scope.kind() != OpenScope.Kind.UNTRUSTED));
  }

  /** The innermost, and of equals the newest. */
  private static Optional<OpenScope> nearest(Stream<OpenScope> scopes) {
    return Streams.findLast(
        scopes.sorted(
            Comparator.comparing((OpenScope scope) -> scope.directory().getNameCount())
                .thenComparing(OpenScope::kind)));
  }

  /** Opening a project unasked would start every server once more. */
  private static CommandException nothingOpen(Path here, List<OpenScope> open) {
    List<String> elsewhere =
        open.stream().map(scope -> scope.directory().toString()).distinct().toList();
    return new CommandException(
        CommandException.FAILED,
        "The host has no project open in %s%s. --directory opens one"
            .formatted(
                here, elsewhere.isEmpty() ? "" : ", only in " + String.join(" and ", elsewhere)));
  }

  private List<HostRecord> records() {
    return HostRecord.running(shell().environment()).stream()
        .filter(host -> port == null || host.port() == port)
        .toList();
  }
}
