package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Environment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Warns of what a shell or another agent would have understood in a server's entry, and is taken
 * literally here. A warning repeats no value, since that may be a secret.
 */
final class EntrySlips {
  private static final Pattern VARIABLE =
      Pattern.compile(
          "\\$\\{(?<braced>\\w++)(?::-[^}]*+)?}|(?<![\\w$])\\$(?<bare>[A-Za-z_]\\w*+)|%(?<windows>\\w++)%");
  private static final Pattern DOLLAR_AND_PLACEHOLDER = Pattern.compile("\\$(\\{env:\\w++})");
  private static final Pattern TILDE = Pattern.compile("(?:^|^-[\\w-]++=)~(?:[/\\\\]|$)");
  private static final Pattern FIRST_OF_SEVERAL = Pattern.compile("([^\\s=]++)\\s++\\S");
  private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*+=");
  private static final Pattern OPTION_AND_VALUE = Pattern.compile("(--?[A-Za-z][\\w-]*+) ++\\S");

  /** What follows one of these is a script, and its shell does the expanding. */
  private static final Pattern SCRIPT_FOLLOWS = Pattern.compile("(?i)-[il]*c|/c|-command");

  private final String name;
  private final ConfigValue entry;
  private final Environment environment;
  private final Findings findings;

  EntrySlips(String name, ConfigValue entry, Environment environment, Findings findings) {
    this.name = name;
    this.entry = entry;
    this.environment = environment;
    this.findings = findings;
  }

  void report() {
    checkCommand(entry.get("command"));
    for (String key : List.of("url", "cwd")) {
      checkVariables(key, entry.get(key), SubstitutedText.asWritten(entry.get(key).json()));
    }
    for (String group : List.of("environment", "headers")) {
      entry
          .get(group)
          .fields()
          .forEach(
              (key, value) ->
                  checkText(group + "." + key, value, SubstitutedText.asWritten(value.json())));
    }
  }

  private void checkCommand(ConfigValue command) {
    JsonNode words = command.json();
    String program = SubstitutedText.asWritten(words.path(0));
    Matcher first = FIRST_OF_SEVERAL.matcher(program);
    if (ASSIGNMENT.matcher(program).lookingAt()) {
      warn("command", command, "starts with a variable; put that in \"environment\"");
    } else if (first.lookingAt() && isProgram(first.group(1))) {
      warn(
          "command",
          command,
          "has the program and its arguments in one string; give each its own: [\"%s\", …]"
              .formatted(first.group(1)));
    }
    for (JsonNode word : words) {
      String text = SubstitutedText.asWritten(word);
      if (SCRIPT_FOLLOWS.matcher(text).matches()) {
        return;
      }
      checkText("command", command, text);
      Matcher option = OPTION_AND_VALUE.matcher(text);
      if (option.lookingAt()) {
        warn(
            "command",
            command,
            "has %s and what follows it in one string; give each its own"
                .formatted(option.group(1)));
      }
    }
  }

  /** As opposed to the start of a path with a space in it, such as {@code C:\Program}. */
  private boolean isProgram(String word) {
    try {
      return (!word.contains("/") && !word.contains("\\"))
          || Files.isRegularFile(environment.resolve(environment.directory(), word));
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private void checkText(String key, ConfigValue value, String text) {
    if (TILDE.matcher(text).find()) {
      String home = environment.os() == Environment.Os.WINDOWS ? "USERPROFILE" : "HOME";
      warn(key, value, "has a ~, which is not expanded; write {env:" + home + "}");
    }
    checkVariables(key, value, text);
  }

  private void checkVariables(String key, ConfigValue value, String text) {
    for (Matcher found = DOLLAR_AND_PLACEHOLDER.matcher(text); found.find(); ) {
      warn(key, value, "keeps the $ of %s; write %s".formatted(found.group(), found.group(1)));
    }
    for (Matcher found = VARIABLE.matcher(text); found.find(); ) {
      boolean braced = found.group("braced") != null;
      String variable =
          found.group(braced ? "braced" : found.group("bare") != null ? "bare" : "windows");
      // A program may expand the variables that its own entry gives it.
      boolean forProgram = key.equals("command") && entry.get("environment").has(variable);
      if (!forProgram && (braced || environment.get(variable).isPresent())) {
        warn(
            key,
            value,
            "has %s, which is not expanded; write {env:%s}"
                .formatted(braced ? "${" + variable + "}" : found.group(), variable));
      }
    }
  }

  private void warn(String key, ConfigValue value, String problem) {
    findings.warn(value.origin(), "server \"%s\": \"%s\" %s".formatted(name, key, problem));
  }
}
