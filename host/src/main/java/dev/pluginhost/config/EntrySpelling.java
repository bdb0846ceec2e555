package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Rewrites a server entry of either version, or a near miss, in one spelling, so that entries
 * merge.
 */
final class EntrySpelling {
  private static final Set<String> KEYS =
      Set.of(
          "type",
          "command",
          "cwd",
          "environment",
          "url",
          "headers",
          "enabled",
          "disabled",
          "timeout",
          "oauth",
          "codemode",
          "protocol",
          "pool",
          "pluginHost");
  private static final Map<String, String> TYPES =
      Map.of(
          "stdio",
          "local",
          "http",
          "remote",
          "sse",
          "remote",
          "streamable-http",
          "remote",
          "streamableHttp",
          "remote");

  /** A word of a command line: bare characters and quoted runs. A backslash is part of a path. */
  private static final Pattern WORD =
      Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+'|[\"'])++");

  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

  private final String name;
  private final Findings findings;

  private EntrySpelling(String name, Findings findings) {
    this.name = name;
    this.findings = findings;
  }

  static ConfigValue normalise(String name, ConfigValue entry, Findings findings) {
    if (!entry.json().isObject()) {
      return entry;
    }
    EntrySpelling spelling = new EntrySpelling(name, findings);
    ConfigValue normal = onOrOff(spelling.type(spelling.command(spelling.environment(entry))));
    normal.fields().forEach(spelling::warnIfMistyped);
    return normal;
  }

  private ConfigValue environment(ConfigValue entry) {
    if (!entry.has("env")) {
      return entry;
    }
    warn(entry.get("env"), "\"env\" works here, but OpenCode ignores it; write \"environment\"");
    return entry
        .without("env")
        .with("environment", entry.get("env").overlaidWith(entry.get("environment")));
  }

  private ConfigValue command(ConfigValue entry) {
    ConfigValue command = entry.get("command");
    ConfigValue args = entry.get("args");
    boolean hasArgs = args.json().isArray();
    if (command.json().isTextual()) {
      warn(
          command,
          "\"command\" as one string works here, but OpenCode needs an array: [\"program\", \"argument\"]");
      command = command.as(hasArgs ? Json.array().add(command.json()) : words(command.json()));
    }
    if (!(command.json() instanceof ArrayNode words)) {
      return entry;
    }
    if (!hasArgs) {
      return entry.with("command", command);
    }
    warn(args, "\"args\" works here, but OpenCode ignores it; put the arguments in \"command\"");
    return entry
        .without("args")
        .with("command", command.as(words.deepCopy().addAll((ArrayNode) args.json())));
  }

  /** A word that was not written as it stands came from a placeholder, and is never shown. */
  private static ArrayNode words(JsonNode line) {
    List<String> written = split(SubstitutedText.asWritten(line));
    ArrayNode words = Json.array();
    for (String word : split(line.asText())) {
      words.add(
          written.contains(word)
              ? TextNode.valueOf(word)
              : new SubstitutedText(word, Secrets.MASK));
    }
    return words;
  }

  private static List<String> split(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
        .toList();
  }

  private ConfigValue type(ConfigValue entry) {
    ConfigValue type = entry.get("type");
    String meant = TYPES.get(type.json().asText());
    if (meant == null) {
      return entry;
    }
    warn(
        type,
        "\"type\": \"%s\" works here, but OpenCode refuses it; write \"%s\""
            .formatted(type.json().asText(), meant));
    return entry.with("type", type.as(TextNode.valueOf(meant)));
  }

  /** Either spelling of off is off. A value that is no boolean stays, for the reader to refuse. */
  private static ConfigValue onOrOff(ConfigValue entry) {
    ConfigValue disabled = entry.get("disabled");
    Optional<Boolean> off = disabled.asFlag();
    if (off.isEmpty()) {
      return entry;
    }
    return off.get() || !entry.has("enabled")
        ? entry.without("disabled").with("enabled", disabled.as(BooleanNode.valueOf(!off.get())))
        : entry.without("disabled");
  }

  private void warnIfMistyped(String key, ConfigValue value) {
    if (key.equals("args")) {
      warn(value, "\"args\" is ignored; put the arguments in \"command\"");
    } else if (!KEYS.contains(key)) {
      Spelling.closest(key, KEYS)
          .ifPresent(
              meant ->
                  warn(value, "\"%s\" is ignored; did you mean \"%s\"?".formatted(key, meant)));
    }
  }

  private void warn(ConfigValue value, String problem) {
    findings.warn(value.origin(), "server \"" + name + "\": " + problem);
  }
}
