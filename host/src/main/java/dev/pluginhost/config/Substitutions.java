package dev.pluginhost.config;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expands {@code {env:NAME}} and {@code {file:PATH}}. It works on parsed strings and in one pass,
 * so a value arrives intact: it can neither break the JSON nor be expanded again.
 */
final class Substitutions {
  private static final String VARIABLE = "\\{env:([^{}]++)}";
  private static final Pattern VARIABLE_ONLY = Pattern.compile(VARIABLE);
  static final Pattern PLACEHOLDER =
      Pattern.compile(VARIABLE + "|\\{file:((?:[^{}]++|\\{env:[^{}]++})++)}");

  /** Hosted servers often take their key in the path or the query, under any name or none. */
  private static final Pattern URL_PAST_ITS_HOST =
      Pattern.compile("(?i)https?://[^/?\\s]++[/?]\\S*+\\z");

  private final Environment environment;
  private final Path base;
  private final Findings findings;

  Substitutions(Environment environment, Path base, Findings findings) {
    this.environment = environment;
    this.base = base;
    this.findings = findings;
  }

  /** {@code required} says whether a variable that is not set deserves a warning. */
  TextNode expand(String text, Origin origin, boolean required) {
    Matcher found = PLACEHOLDER.matcher(text);
    if (!found.find()) {
      return TextNode.valueOf(text);
    }
    StringBuilder expanded = new StringBuilder();
    StringBuilder shown = new StringBuilder();
    int copied = 0;
    do {
      String value =
          found.group(1) != null
              ? variable(found.group(1), origin, required)
              : file(found.group(2), origin, required);
      expanded.append(text, copied, found.start());
      if (URL_PAST_ITS_HOST.matcher(expanded).find()) {
        findings.secrets.add(value);
      }
      expanded.append(value);
      // What brought nothing in has nothing to hide, and must not look as if it had worked.
      shown.append(text, copied, value.isEmpty() ? found.start() : found.end());
      copied = found.end();
    } while (found.find());
    String rest = text.substring(copied);
    return new SubstitutedText(expanded + rest, shown + rest);
  }

  /**
   * {@code NAME:-default} is not OpenCode's, and is there for entries adopted from other agents.
   */
  private String variable(String written, Origin origin, boolean required) {
    List<String> parts = Splitter.on(":-").limit(2).splitToList(written);
    String name = parts.get(0);
    if (required) {
      findings.variables.add(name);
    }
    if (parts.size() > 1) {
      return environment.get(name).orElse(parts.get(1));
    }
    if (required && !environment.variables().containsKey(name)) {
      findings.warn(origin, "{env:" + name + "} is taken as empty: the variable is not set");
    }
    return environment.get(name).orElse("");
  }

  private String file(String written, Origin origin, boolean required) {
    String name =
        VARIABLE_ONLY
            .matcher(written)
            .replaceAll(
                found -> Matcher.quoteReplacement(variable(found.group(1), origin, required)));
    try {
      Path file = environment.resolve(base, name);
      findings.files.add(file);
      String content =
          ConfigText.read(file)
              .orElseThrow(() -> new IOException(file + " does not exist"))
              .strip();
      // One word in a file is a credential; prose is a prompt.
      if (content.chars().noneMatch(Character::isWhitespace)) {
        findings.secrets.add(content);
      }
      return content;
    } catch (IOException | InvalidPathException e) {
      findings.warn(origin, "{file:" + written + "} is taken as empty: " + Text.of(e));
      return "";
    }
  }
}
