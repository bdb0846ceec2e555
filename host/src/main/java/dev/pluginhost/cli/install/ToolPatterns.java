package dev.pluginhost.cli.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Finds the patterns, such as {@code mcp__.*__write.*}, that reach a server's tools without naming
 * the server. One that covers all of the host's tools is as good after the adoption as before.
 *
 * @param before how the names of the server's tools start in the agent
 * @param after how those of the host's tools do
 */
record ToolPatterns(String before, String after) {
  private static final Pattern OF_THE_HOST = Pattern.compile("plugin[-_]host");

  /** A hook's {@code matcher} is a regular expression, and a rule has wildcards. */
  boolean mayLapseIn(JsonNode rules) {
    if (rules.isTextual()) {
      String rule = rules.asText();
      return rule.startsWith("mcp") && rule.contains("*") && mayLapse(asExpression(rule));
    }
    String matcher = rules.path("matcher").asText();
    return (matcher.contains("mcp") && mayLapse(matcher))
        || rules.valueStream().anyMatch(this::mayLapseIn);
  }

  private boolean mayLapse(String expression) {
    if (OF_THE_HOST.matcher(expression).find()) {
      return false;
    }
    try {
      Pattern pattern = Pattern.compile(expression);
      Matcher old = pattern.matcher(before);
      // The tools are not known yet. If it reads to the end, some name may complete the match.
      return (old.lookingAt() || old.hitEnd()) && !pattern.matcher(after + "any").find();
    } catch (PatternSyntaxException ofAnotherDialect) {
      return true;
    }
  }

  private static String asExpression(String wildcards) {
    return Splitter.on('*')
        .splitToStream(wildcards)
        .map(Pattern::quote)
        .collect(joining(".*", "^", "$"));
  }
}
