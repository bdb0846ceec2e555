package dev.pluginhost.cli.adopt;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How each agent names a variable within a value. */
enum Placeholders {
  NONE,
  /** Claude Code's {@code ${NAME}} and {@code ${NAME:-default}}. */
  BRACED,
  /** Gemini CLI also has {@code $NAME}, which stays as it is if there is no such variable. */
  BRACED_OR_BARE,
  /** The same in its {@code env}, where it then becomes empty. */
  BRACED_OR_BARE_EMPTY,
  /** The {@code ${env:NAME}} of Cursor and VS Code, whose other variables the host cannot know. */
  EDITOR;

  private static final Pattern OF_THE_HOST = Pattern.compile("(?<!\\$)\\{(env|file):");
  private static final Pattern ANY = Pattern.compile("\\$\\{([^}]*)}|\\$([A-Za-z_]\\w*)");
  private static final Pattern WITH_DEFAULT = Pattern.compile("[A-Za-z_]\\w*(:-[^{]*)?");

  /** The same value with {@code {env:NAME}}. */
  String translate(String value) throws NotAdoptableException {
    if (OF_THE_HOST.matcher(value).find() || (this != EDITOR && value.contains("${env:"))) {
      throw new NotAdoptableException("the host would expand the {env:} or {file:} in it");
    }
    StringBuilder translated = new StringBuilder();
    Matcher found = ANY.matcher(value);
    while (found.find()) {
      String variable = variableIn(found);
      found.appendReplacement(
          translated, variable == null ? "$0" : Matcher.quoteReplacement("{env:" + variable + "}"));
    }
    return found.appendTail(translated).toString();
  }

  private @Nullable String variableIn(MatchResult found) throws NotAdoptableException {
    String braced = found.group(1);
    if (braced == null) {
      return switch (this) {
        case BRACED_OR_BARE -> found.group(2) + ":-" + found.group();
        case BRACED_OR_BARE_EMPTY -> found.group(2);
        case NONE, BRACED, EDITOR -> null;
      };
    }
    if (this != EDITOR) {
      return this != NONE && WITH_DEFAULT.matcher(braced).matches() ? braced : null;
    }
    if (!braced.matches("env:\\w+")) {
      throw new NotAdoptableException("only the editor knows " + found.group());
    }
    return braced.substring("env:".length());
  }
}
