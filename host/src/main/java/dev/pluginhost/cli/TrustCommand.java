package dev.pluginhost.cli;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.project.TrustedDirectories;
import dev.pluginhost.serve.admin.OpenCodeFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code trust}: lets agents that are opened in a directory use its own config and plugins. */
@Command(
    description =
        "Let agents that start in a directory, or below it, use its own config and plugins.")
final class TrustCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Default: the current directory.")
  private Path directory = Path.of("");

  @Option(names = "--revoke", description = "Take the trust back.")
  private boolean revoke;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    TrustedDirectories trusted = new TrustedDirectories(shell.environment());
    Path target =
        revoke
            ? shell.environment().directory().resolve(directory).normalize()
            : shell.directory(directory);
    if (revoke) {
      revoke(trusted, new OpenCodeFolders(shell.environment()), target);
    } else {
      trusted.add(target);
    }
    if (json) {
      shell.printJson(Json.object().put("directory", target.toString()).put("trusted", !revoke));
    } else {
      shell.print(
          revoke
              ? target + " is no longer trusted"
              : "Trusted " + target + ": agents there now run its servers and plugins");
    }
    return 0;
  }

  private static void revoke(TrustedDirectories trusted, OpenCodeFolders visited, Path target)
      throws IOException {
    boolean removed = trusted.remove(target);
    removed |= visited.forget(target);
    Optional<Path> above = trusted.sourceOfTrust(target);
    if (above.isPresent()) {
      throw new CommandException(
          CommandException.FAILED,
          "%s stays trusted, since it is inside %s. Revoke that too"
              .formatted(target, above.get()));
    }
    if (!removed) {
      throw new CommandException(CommandException.FAILED, target + " was not trusted");
    }
  }
}
