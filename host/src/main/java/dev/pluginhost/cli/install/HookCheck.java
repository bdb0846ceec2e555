package dev.pluginhost.cli.install;

import static dev.pluginhost.base.platform.HostIdentity.NAME;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.doctor.Finding;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.serve.hook.HookEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * For {@code doctor}: whether an agent runs the host's hooks.
 *
 * @param config the file that lists the agent's servers
 */
record HookCheck(Agent agent, HookEntries hooks, JsonNode config, ProgramTrials trials) {
  /** One word for a POSIX shell or for PowerShell. */
  private static final String WORD = "'(?:[^']|''|'\\\\'')*'|[^\\s']+";

  private static final Pattern JAVA_AND_ITS_ARGUMENTS =
      Pattern.compile("(?:^|\\s)(" + WORD + ") (?:'?--dry-run'? )?(?='?@)(" + WORD + ")");

  private static final String UNGUARDED = ", so no plugin guards its own tools";

  static boolean areIn(HookEntries hooks) throws IOException {
    return !hooks.placesIn(TextFile.read(hooks.file()).text()).isEmpty();
  }

  /** An entry that is not {@code current} never had most hooks. */
  List<Finding> run(boolean current) throws IOException {
    JsonText json = TextFile.parse(hooks.file(), JsonText::parse);
    List<HookEntries.Place> places = hooks.placesIn(json.text());
    List<String> missing =
        hooks.table().events().stream()
            .map(HookEvent::name)
            .filter(event -> places.stream().noneMatch(place -> place.event().equals(event)))
            .distinct()
            .toList();
    List<Finding> findings = new ArrayList<>();
    if (current && !missing.isEmpty()) {
      findings.add(
          fault(
              hooks.file() + " lacks the host's hooks for " + String.join(", ", missing),
              AgentCheck.installAgain(agent)));
    }
    if (places.isEmpty()) {
      return findings;
    }
    places.stream()
        .flatMap(place -> programIn(json.at(place.path())).flatMap(trials::problemWith).stream())
        .distinct()
        .forEach(
            problem ->
                findings.add(
                    fault(
                        "the program that its hooks name does not run: " + problem,
                        AgentCheck.installAgain(agent))));
    switchOff(json.at(List.of()))
        .ifPresent(
            key ->
                findings.add(
                    fault(
                        "the setting " + key + " switches the hooks off" + UNGUARDED,
                        "Remove that setting.")));
    if (agent == Agent.CODEX) {
      approval().ifPresent(findings::add);
    }
    return findings.isEmpty()
        ? List.of(
            Finding.ok(
                AgentCheck.subjectOf(agent),
                "its hooks are in "
                    + hooks.file()
                    + (agent == Agent.CODEX ? ", and approved" : "")))
        : findings;
  }

  private Optional<String> switchOff(JsonNode settings) {
    if (settings.path("disableAllHooks").asBoolean()) {
      return Optional.of("disableAllHooks");
    }
    if (settings
        .at("/hooksConfig/disabled")
        .valueStream()
        .anyMatch(name -> name.asText().equals(NAME))) {
      return Optional.of("hooksConfig.disabled");
    }
    return Stream.of("hooksConfig.enabled", "features.hooks")
        .filter(key -> !config.at("/" + key.replace('.', '/')).asBoolean(true))
        .findFirst();
  }

  private Optional<Finding> approval() throws IOException {
    String remedy = "Start \"codex\", and approve the hooks when it asks, or under /hooks.";
    return switch (CodexApproval.of(hooks)) {
      case GIVEN -> Optional.empty();
      case FOR_ANOTHER_FORM ->
          Optional.of(
              Finding.warning(
                  AgentCheck.subjectOf(agent),
                  "a hook seems to have changed since you approved it, and Codex skips such a hook",
                  remedy));
      case MISSING ->
          Optional.of(fault("Codex skips the hooks until you approve them" + UNGUARDED, remedy));
      case SWITCHED_OFF ->
          Optional.of(
              fault(
                  "one of the host's hooks is switched off",
                  "Switch it on in Codex, under /hooks."));
    };
  }

  /** None for a hook that calls a tool, and so runs the entry's program. */
  private Optional<List<String>> programIn(JsonNode hook) {
    String command = hook.path("command").asText();
    if (hook.at("/args/0").asText().startsWith("@")) {
      return Optional.of(List.of(command, hook.at("/args/0").asText()));
    }
    Matcher found =
        JAVA_AND_ITS_ARGUMENTS.matcher(
            command
                + hook.path("args")
                    .valueStream()
                    .map(word -> " " + word.asText())
                    .collect(joining()));
    return found.find()
        ? Optional.of(List.of(unquoted(found.group(1)), unquoted(found.group(2))))
        : Optional.empty();
  }

  private static String unquoted(String word) {
    return word.startsWith("'")
        ? word.substring(1, word.length() - 1).replaceAll("'\\\\''|''", "'")
        : word;
  }

  private Finding fault(String detail, String remedy) {
    return Finding.fault(AgentCheck.subjectOf(agent), detail, remedy);
  }
}
