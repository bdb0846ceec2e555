package dev.pluginhost.cli.install;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the agents on this machine, and asks the person about each. */
final class AgentChoice {
  /** Without a terminal the answers are piped in, or nobody is there. */
  private static final Duration WITHOUT_TERMINAL = Duration.ofSeconds(10);

  private AgentChoice() {}

  /** {@code answers} gives nothing when nobody answers. */
  static List<Agent> ask(Shell shell, Supplier<Optional<String>> answers) {
    List<Agent> found =
        Stream.of(Agent.values()).filter(agent -> agent.isPresent(shell.environment())).toList();
    if (found.isEmpty()) {
      throw nameOne("No agent was found on this machine", List.of(Agent.values()));
    }
    String titles = "Found " + found.stream().map(Agent::title).collect(joining(", "));
    shell.note(titles + ".");
    List<Agent> chosen = new ArrayList<>();
    for (Agent agent : found) {
      String answer;
      do {
        shell.err().print("Add the host to " + agent.title() + "? [Y/n] ");
        shell.err().flush();
        answer =
            answers
                .get()
                .orElseThrow(
                    () -> {
                      shell.err().println();
                      return nameOne("Nobody answered, so nothing was changed", found);
                    })
                .strip();
      } while (!answer.matches("(?i)|y|yes|n|no"));
      if (!answer.matches("(?i)no?")) {
        chosen.add(agent);
      }
    }
    return chosen;
  }

  // JDK 22 to 24 have a console even without a terminal, and there a silent pipe is waited for.
  @SuppressWarnings("SystemConsoleNull")
  static Supplier<Optional<String>> standardInput() {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()));
    return () ->
        System.console() != null
            ? lineOf(in)
            : CompletableFuture.supplyAsync(() -> lineOf(in))
                .completeOnTimeout(Optional.empty(), WITHOUT_TERMINAL.toMillis(), MILLISECONDS)
                .join();
  }

  private static Optional<String> lineOf(BufferedReader in) {
    try {
      return Optional.ofNullable(in.readLine());
    } catch (IOException closed) {
      return Optional.empty();
    }
  }

  private static CommandException nameOne(String problem, List<Agent> agents) {
    return new CommandException(
        CommandException.USAGE,
        problem
            + ". Run \"plugin-host install AGENT\" with one of: "
            + agents.stream().map(Agent::toString).collect(joining(", ")));
  }
}
