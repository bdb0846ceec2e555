package dev.pluginhost.cli.install;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.client.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code uninstall}: undoes {@code install}, and with the last agent removes the program's copy.
 */
@Command(description = "Take the host out of an agent.")
public final class UninstallCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(paramLabel = "AGENT", description = "One of ${COMPLETION-CANDIDATES}.")
  private Agent agent = Agent.OPENCODE;

  @Override
  public Integer call() throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    Environment environment = shell.environment();
    List<Addition> additions = agent.additions(environment, Program.installed(environment));
    List<Edit> edits = new ArrayList<>();
    for (Addition addition : additions) {
      edits.add(Edit.removing(addition));
    }
    edits.removeIf(edit -> !edit.changesFile());
    for (Edit edit : edits) {
      shell.print(edit.apply());
    }
    shell.print(
        edits.isEmpty()
            ? "The host is not installed in " + agent.title() + "."
            : "Restart " + agent.title() + " to finish.");
    Installation installation = new Installation(environment);
    if (Files.exists(installation.folder())
        && !installation.isUsedWithout(Lists.transform(additions, Addition::file))) {
      Replacement.announce(shell, Optional.empty());
      shell.print(
          installation.remove()
              ? "Removed " + installation.folder()
              : installation.folder() + " is in use. Delete it when the host has ended.");
    }
    return 0;
  }
}
