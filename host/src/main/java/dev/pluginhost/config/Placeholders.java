package dev.pluginhost.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the {@code {env:}} and {@code {file:}} that stand without quotes, and so are no JSON. */
public final class Placeholders {
  static final Pattern STRING_COMMENT_OR_BARE =
      Pattern.compile(
          "\"(?:[^\"\\\\\\r\\n]++|\\\\.)*+\"?|//[^\\r\\n]*+|/\\*(?:[^*]++|\\*(?!/))*+|(?<bare>"
              + Substitutions.PLACEHOLDER.pattern()
              + ")");

  private Placeholders() {}

  /** With a string of the same length for each, so that every offset holds for {@code text}. */
  public static String quoted(String text) {
    StringBuilder quoted = new StringBuilder(text);
    for (Matcher found = STRING_COMMENT_OR_BARE.matcher(text); found.find(); ) {
      if (found.start("bare") >= 0) {
        quoted.replace(
            found.start(), found.end(), '"' + "_".repeat(found.end() - found.start() - 2) + '"');
      }
    }
    return quoted.toString();
  }
}
