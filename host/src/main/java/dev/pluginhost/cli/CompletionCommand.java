package dev.pluginhost.cli;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.cli.client.Shell;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code completion}: picocli's script, with the line endings that a shell needs. */
@Command(
    description = "Print a completion script for bash and zsh: source <(plugin-host completion)")
final class CompletionCommand implements Runnable {
  @Spec private @Nullable CommandSpec command;

  @Override
  public void run() {
    CommandSpec root = requireNonNull(command).root();
    Shell.of(root).out().print(AutoComplete.bash(root.name(), root.commandLine()) + "\n");
  }
}
