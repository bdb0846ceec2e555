package dev.pluginhost.cli.install;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.client.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code install}: adds the host to an agent. */
@Command(description = "Add the host to an agent. Run it again after an upgrade.")
public final class InstallCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(paramLabel = "AGENT", description = "One of ${COMPLETION-CANDIDATES}.")
  private Agent agent = Agent.OPENCODE;

  @Option(names = "--print", description = "Only show what to add to which file.")
  private boolean print;

  @Override
  public Integer call() throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    if (print) {
      printSnippets(shell);
    } else {
      install(shell);
    }
    return 0;
  }

  /** Nothing is copied, so the snippets run this jar where it lies. */
  private void printSnippets(Shell shell) throws IOException {
    Environment environment = shell.environment();
    List<Addition> additions = agent.additions(environment, Program.running(environment));
    if (agent == Agent.OPENCODE) {
      // OpenCode cannot import the bridge's modules from a jar.
      shell
          .err()
          .println(
              "This file loads the copy of the program that any `install` without --print makes.");
    }
    for (Addition addition : additions) {
      shell.err().println("For " + addition.file() + ":");
      shell.print(addition.addTo(""));
    }
  }

  private void install(Shell shell) throws IOException {
    Environment environment = shell.environment();
    Relay relay = Relay.find(environment);
    List<Addition> additions =
        agent.additions(environment, Program.installed(environment), relay.program());
    // A file that cannot be edited is found before anything has been written.
    for (Addition addition : additions) {
      Edit.adding(addition);
    }
    Path jar =
        new Installation(environment)
            .install(Program.ownJar(), Lists.transform(additions, Addition::file), relay);
    shell.print("The program is in " + jar);
    boolean changed = false;
    for (Addition addition : additions) {
      // Read again, since the agent may have written its file during the copy.
      Edit edit = Edit.adding(addition);
      changed |= edit.changesFile();
      shell.print(edit.apply());
    }
    Replacement.announce(shell, Optional.of(jar));
    shell.print(
        changed
            ? "Restart %s to use the host. \"plugin-host uninstall %s\" undoes this."
                .formatted(agent.title(), agent)
            : "The host is already installed in " + agent.title() + ".");
    if (agent != Agent.OPENCODE) {
      shell.print(
          "It uses your global OpenCode config. For a project's own servers, rules and plugins, run \"plugin-host trust\" there.");
    }
  }
}
