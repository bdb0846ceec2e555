package dev.pluginhost.cli.install;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.http.HostRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code uninstall}: undoes {@code install}, and with the last agent removes the program's copy.
 */
@Command(description = "Take the host out of an agent.")
public final class UninstallCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(
      paramLabel = "AGENT",
      arity = "0..1",
      description = "One of ${COMPLETION-CANDIDATES}. With --purge, the default is all.")
  private @Nullable Agent agent;

  @Option(
      names = "--purge",
      description =
          "Also delete the backups, and with the last agent the host's logins, storage, logs and cache.")
  private boolean purge;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    if (agent == null && !purge) {
      throw new CommandException(
          CommandException.USAGE, "Name an AGENT, or give --purge to take the host out of all");
    }
    Report report = new Report(shell, json);
    List<Path> files = new ArrayList<>();
    for (Agent each : agent == null ? List.of(Agent.values()) : List.of(agent)) {
      AgentSetup setup = new AgentSetup(each, shell.environment(), report);
      files.addAll(agent != null || setup.mayBeInstalled() ? setup.uninstall() : setup.files());
    }
    if (!report.hasAgents()) {
      report.note(
          "The host is not installed in " + (agent == null ? "any agent" : agent.title()) + ".");
    }
    Installation installation = new Installation(shell.environment());
    Set<Path> others = new TreeSet<>(installation.usersWithout(files));
    for (Agent each : Agent.values()) {
      new AdoptionStore(shell.environment(), each)
          .source()
          .filter(Files::exists)
          .ifPresent(others::add);
    }
    boolean last = others.isEmpty() && Files.exists(installation.folder());
    List<HostRecord> ending =
        last || (purge && others.isEmpty())
            ? Replacement.announce(shell, Optional.empty(), report)
            : List.of();
    if (last && !purge) {
      if (installation.remove()) {
        report.file(Edit.Outcome.removed(installation.folder()));
      } else {
        report.left(
            installation.folder(),
            "the program, which is in use. Delete it when the host has ended");
      }
    }
    Leftovers leftovers = new Leftovers(shell.environment(), files, others, report);
    boolean done = true;
    if (purge) {
      done = leftovers.purge(ending);
    } else {
      leftovers.list();
    }
    report.end();
    return done ? 0 : CommandException.FAILED;
  }
}
