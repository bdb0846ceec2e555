package dev.pluginhost.cli.install;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.client.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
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

  @Parameters(
      paramLabel = "AGENT",
      arity = "0..1",
      description = "One of ${COMPLETION-CANDIDATES}. Default: ask about each that is found.")
  private @Nullable Agent agent;

  @Option(names = "--adopt", description = "Also take over the servers in the agent's own config.")
  private boolean adopt;

  @Option(names = "--print", description = "Only show what to add to which file.")
  private boolean print;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    Shell shell = Shell.of(requireNonNull(command));
    if (!print) {
      install(
          agent == null ? AgentChoice.ask(shell, AgentChoice.standardInput()) : List.of(agent),
          shell);
    } else if (agent == null || adopt) {
      throw new CommandException(
          CommandException.USAGE, "--print needs an AGENT, and cannot --adopt");
    } else {
      printSnippets(agent, shell);
    }
    return 0;
  }

  /** Nothing is copied, so the snippets run this jar where it lies. */
  private void printSnippets(Agent agent, Shell shell) throws IOException {
    Environment environment = shell.environment();
    if (agent == Agent.OPENCODE) {
      // OpenCode cannot import the bridge's modules from a jar.
      shell.note(
          "This file loads the copy of the program that any `install` without --print makes.");
    }
    ObjectNode body = Json.object();
    ArrayNode files = body.putArray("files");
    for (Addition addition : agent.additions(environment, Program.running(environment))) {
      if (json) {
        files.addObject().put("path", addition.file().toString()).put("text", addition.addTo(""));
      } else {
        shell.note("For " + addition.file() + ":");
        shell.print(addition.addTo(""));
      }
    }
    if (json) {
      shell.printJson(body);
    }
  }

  private void install(List<Agent> agents, Shell shell) throws IOException {
    Environment environment = shell.environment();
    Relay relay = Relay.find(environment);
    Report report = new Report(shell, json);
    List<AgentSetup> setups =
        agents.stream()
            .map(each -> new AgentSetup(each, environment, relay.program(), report))
            .toList();
    // A file that cannot be edited is found before anything has been written.
    List<Path> files = new ArrayList<>();
    for (AgentSetup setup : setups) {
      files.addAll(setup.check(adopt));
    }
    if (!setups.isEmpty()) {
      Path jar = new Installation(environment).install(Program.ownJar(), files, relay);
      report.program(jar);
      for (AgentSetup setup : setups) {
        setup.install(adopt);
      }
      Replacement.announce(shell, Optional.of(jar), report);
    }
    report.end();
  }
}
