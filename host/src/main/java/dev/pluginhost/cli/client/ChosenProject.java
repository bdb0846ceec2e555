package dev.pluginhost.cli.client;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.pluginhost.base.platform.RealPaths;
import dev.pluginhost.config.Withheld;
import dev.pluginhost.project.TrustedDirectories;
import dev.pluginhost.serve.admin.OpenCodeFolders;
import dev.pluginhost.serve.http.AccessToken;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The project that a command is about. Every command chooses it here, and so means the same. */
public final class ChosenProject {
  private final Shell shell;
  private final Optional<HostClient> host;
  private final Optional<OpenScope> open;
  private final Path directory;
  private final boolean named;

  private ChosenProject(
      Shell shell, Optional<HostClient> host, Optional<OpenScope> open, Path asked, boolean named) {
    this.shell = shell;
    this.host = host;
    this.open = open;
    this.directory = open.map(OpenScope::directory).orElse(asked);
    this.named = named;
  }

  /** Naming a directory is trust enough to run its own config. */
  static ChosenProject named(Shell shell, Optional<HostClient> host, Path directory)
      throws IOException {
    Optional<OpenScope> open =
        scopesOf(host).stream()
            .filter(scope -> RealPaths.same(scope.directory(), directory))
            .filter(
                scope ->
                    scope.kind() == OpenScope.Kind.OWN || scope.kind() == OpenScope.Kind.TRUSTED)
            .findFirst();
    return new ChosenProject(shell, host, open, directory, true);
  }

  /**
   * The open scope that holds {@code here}, or else the host's own project, or else {@code here}
   * itself. A directory that has config files which a scope does not read is another project,
   * unless the user has asked for that very host.
   */
  static ChosenProject around(Shell shell, Optional<HostClient> host, Path here, boolean hostNamed)
      throws IOException {
    List<OpenScope> fitting =
        scopesOf(host).stream()
            .filter(scope -> hostNamed || addsNothingTo(scope.directory(), here, shell))
            .toList();
    // The innermost, and of equals the newest.
    Optional<OpenScope> open =
        Streams.findLast(
                fitting.stream()
                    .filter(scope -> RealPaths.isWithin(here, scope.directory()))
                    .sorted(
                        Comparator.comparing((OpenScope scope) -> scope.directory().getNameCount())
                            .thenComparing(OpenScope::kind)))
            .or(
                () ->
                    fitting.stream()
                        .filter(scope -> scope.kind() == OpenScope.Kind.OWN)
                        .findFirst());
    return new ChosenProject(shell, host, open, here, false);
  }

  public Path directory() {
    return directory;
  }

  /** The running host, which need not have this project open. */
  public Optional<HostClient> host() {
    return host;
  }

  /** The project as the running host has it open. */
  public Optional<OpenScope> open() {
    return open;
  }

  /** The line by which a command names the project. */
  public String title() {
    boolean bridged = open.filter(scope -> scope.kind() == OpenScope.Kind.BRIDGE).isPresent();
    return "Project " + directory + (bridged ? " (in a running OpenCode)" : "");
  }

  /**
   * The open project, or else one that runs until the session is closed. Being in a folder is no
   * reason to run its code: that takes trust, and what is left out for lack of it is reported.
   */
  public ProjectSession reach() throws IOException {
    if (open.isPresent() || (named && host.isPresent())) {
      return running();
    }
    List<Path> own = ownFiles(directory, shell);
    if (named || own.isEmpty() || isTrusted()) {
      return temporary(true);
    }
    if (hasRunInOpenCode()) {
      shell.note("Using %s, as OpenCode has done here".formatted(listed(own)));
      return temporary(true);
    }
    return temporary(false).lacking(own);
  }

  /** The open project, or else all of the directory, trusted or not: for trying everything. */
  public ProjectSession examine() throws IOException {
    return open.isPresent() ? running() : temporary(true);
  }

  /** The project on the running host, for a command whose effect must outlast it. */
  public ProjectSession running() throws IOException {
    HostClient running = host.orElseThrow(() -> HostOptions.noHost(""));
    if (open.isPresent()) {
      ProjectSession session =
          new ProjectSession(shell, title(), open.get().client(), false, () -> {});
      return open.get().kind() == OpenScope.Kind.UNTRUSTED
          ? session.lacking(ownFiles(directory, shell))
          : session;
    }
    if (named) {
      return new ProjectSession(shell, title(), running.in(directory), true, () -> {});
    }
    List<String> elsewhere =
        running.scopes().stream().map(scope -> scope.directory().toString()).distinct().toList();
    throw new CommandException(
        CommandException.FAILED,
        "The host has no project open in %s%s. --directory opens one"
            .formatted(
                directory,
                elsewhere.isEmpty() ? "" : ", only in " + String.join(" and ", elsewhere)));
  }

  static String listed(List<Path> files) {
    return files.stream().map(Path::toString).collect(joining(", "));
  }

  private ProjectSession temporary(boolean trusted) throws IOException {
    // A host trusts the directory in which it starts, so it must start in another.
    Path start = trusted ? directory : Path.of(System.getProperty("java.home"));
    AccessToken token = AccessToken.random();
    TemporaryHost temporary = TemporaryHost.start(shell.environmentIn(start), token);
    HostClient own = temporary.connect(token);
    HostClient client = trusted ? own : own.ambient(directory);
    return new ProjectSession(shell, title(), client, true, temporary::close);
  }

  private boolean isTrusted() throws IOException {
    return new TrustedDirectories(shell.environment()).sourceOfTrust(directory).isPresent();
  }

  private boolean hasRunInOpenCode() {
    return new OpenCodeFolders(shell.environment())
        .all().stream()
            .anyMatch(
                folder ->
                    RealPaths.isWithin(directory, folder)
                        && addsNothingTo(folder, directory, shell));
  }

  private static boolean addsNothingTo(Path project, Path directory, Shell shell) {
    List<Path> read = ownFiles(project, shell);
    return ownFiles(directory, shell).stream()
        .allMatch(file -> read.stream().anyMatch(other -> RealPaths.same(file, other)));
  }

  private static List<Path> ownFiles(Path directory, Shell shell) {
    return new Withheld(shell.environment(), directory).present();
  }

  private static List<OpenScope> scopesOf(Optional<HostClient> host) throws IOException {
    return host.isPresent() ? host.get().scopes() : List.of();
  }
}
