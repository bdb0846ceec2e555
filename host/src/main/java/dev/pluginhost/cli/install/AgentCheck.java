package dev.pluginhost.cli.install;

import static dev.pluginhost.base.platform.HostIdentity.NAME;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.doctor.Finding;
import dev.pluginhost.cli.edit.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** For {@code doctor}: whether an agent that has the host can still reach it. */
public final class AgentCheck {
  private final Agent agent;
  private final Environment environment;
  private final Installation installation;
  private final ProgramTrials trials;
  private final List<Finding> findings = new ArrayList<>();

  private AgentCheck(Agent agent, Environment environment, ProgramTrials trials) {
    this.agent = agent;
    this.environment = environment;
    this.installation = new Installation(environment);
    this.trials = trials;
  }

  /** Nothing about an agent that does not have the host. */
  public static List<Finding> ofAll(Environment environment) {
    ProgramTrials trials = new ProgramTrials(environment);
    return Stream.of(Agent.values())
        .flatMap(agent -> new AgentCheck(agent, environment, trials).run().stream())
        .toList();
  }

  static String subjectOf(Agent agent) {
    return "agent " + agent;
  }

  static String installAgain(Agent agent) {
    return "Run \"plugin-host install " + agent + "\" again.";
  }

  private List<Finding> run() {
    Optional<ServerList> list = agent.servers(environment);
    Path file = list.map(ServerList::file).orElse(new BridgeFile(environment).file());
    try {
      if (list.isPresent()) {
        checkEntry(list.get());
      } else {
        checkBridge(file);
      }
    } catch (IOException e) {
      if (isRecorded(file) || !findings.isEmpty()) {
        findings.add(Finding.fault(subjectOf(agent), Text.of(e), "Correct the file."));
      }
    }
    return findings;
  }

  private void checkBridge(Path file) throws IOException {
    if (TextFile.parse(file, BridgeFile::isBridge)) {
      String java = installation.java();
      checkProgram(
          file,
          java.isEmpty()
              ? Optional.of("the installed program is gone")
              : trials.problemWith(List.of(java, "@" + Program.argumentFile(environment))));
    } else if (isRecorded(file)) {
      fault("the bridge " + file + " is gone");
    }
  }

  private void checkEntry(ServerList list) throws IOException {
    JsonNode config = TextFile.parse(list.file(), list::parse);
    JsonNode entry = config.path(list.key()).path(NAME);
    Optional<HookEntries> hooks = agent.hooks(environment, Program.installed(environment));
    List<String> words =
        Stream.concat(Stream.of(entry.path("command")), entry.path("args").valueStream())
            .map(JsonNode::asText)
            .toList();
    if (!words.contains("attach")) {
      if (isRecorded(list.file()) || (hooks.isPresent() && HookCheck.areIn(hooks.get()))) {
        fault("%s has no entry \"%s\" that runs the host".formatted(list.file(), NAME));
      }
      return;
    }
    checkProgram(
        list.file(), trials.problemWith(words.subList(0, Math.max(1, words.indexOf("attach")))));
    AgentRules rules = new AgentRules(agent, environment, config);
    if (rules.isSwitchedOff(NAME) || rules.switchedOffIn(NAME).stream().anyMatch(this::isHere)) {
      findings.add(
          Finding.fault(
              subjectOf(agent),
              "its settings switch the server \"" + NAME + "\" off",
              "Switch it on in " + agent.title() + "."));
    }
    boolean current = words.contains("--agent");
    if (!current) {
      findings.add(
          Finding.warning(
              subjectOf(agent),
              "the entry is from an earlier release, which has fewer hooks and waits less for tools",
              installAgain(agent)));
    }
    checkVariables(entry);
    if (hooks.isPresent()) {
      findings.addAll(new HookCheck(agent, hooks.get(), config, trials).run(current));
    }
  }

  private void checkProgram(Path file, Optional<String> problem) {
    if (problem.isPresent()) {
      fault("the program that " + file + " names does not run: " + problem.get());
    } else {
      findings.add(Finding.ok(subjectOf(agent), "installed in " + file + ", and the program runs"));
    }
  }

  private void checkVariables(JsonNode entry) {
    Set<String> missing = agent.withheldVariables(environment);
    missing.remove(Environment.TOKEN_VARIABLE);
    entry.path("env_vars").forEach(name -> missing.remove(name.path("name").asText(name.asText())));
    missing.removeIf(entry.path("env")::has);
    if (!missing.isEmpty()) {
      findings.add(
          Finding.warning(
              subjectOf(agent),
              "the config names %s, which %s is not told to pass on"
                  .formatted(String.join(", ", missing), agent.title()),
              installAgain(agent)));
    }
  }

  private boolean isHere(String project) {
    return environment.directory().toString().replace('\\', '/').equals(project);
  }

  private boolean isRecorded(Path file) {
    try {
      return installation.isUsedBy(file);
    } catch (IOException damagedRecord) {
      return false;
    }
  }

  private void fault(String detail) {
    findings.add(Finding.fault(subjectOf(agent), detail, installAgain(agent)));
  }
}
