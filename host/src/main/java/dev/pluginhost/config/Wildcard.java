package dev.pluginhost.config;

import dev.pluginhost.base.platform.Environment;

/** OpenCode's patterns: {@code *} is any run of characters and {@code ?} any one. */
public final class Wildcard {
  private Wildcard() {}

  /**
   * As OpenCode matches a rule: either kind of slash matches the other on every system, and on
   * Windows case plays no part.
   */
  public static boolean matchesOn(Environment.Os os, String pattern, String text) {
    return matches(comparable(os, pattern), comparable(os, text));
  }

  public static boolean matches(String pattern, String text) {
    // "git *" also matches a bare "git".
    return matchesWhole(pattern, text)
        || (pattern.endsWith(" *")
            && matchesWhole(pattern.substring(0, pattern.length() - 2), text));
  }

  /** One character at a time, since a string's upper case may be longer and miss a {@code ?}. */
  private static String comparable(Environment.Os os, String text) {
    String slashed = text.replace('\\', '/');
    if (os != Environment.Os.WINDOWS) {
      return slashed;
    }
    StringBuilder upper = new StringBuilder(slashed.length());
    slashed.codePoints().map(Character::toUpperCase).forEach(upper::appendCodePoint);
    return upper.toString();
  }

  /** Returns only to the latest star, so no pattern takes exponential time as a regex could. */
  private static boolean matchesWhole(String pattern, String text) {
    int inPattern = 0;
    int afterStar = -1;
    int starEnd = 0;
    for (int inText = 0; inText < text.length(); ) {
      boolean more = inPattern < pattern.length();
      if (more && pattern.charAt(inPattern) == '*') {
        afterStar = ++inPattern;
        starEnd = inText;
      } else if (more
          && (pattern.charAt(inPattern) == '?'
              || pattern.charAt(inPattern) == text.charAt(inText))) {
        inPattern++;
        inText++;
      } else if (afterStar >= 0) {
        inPattern = afterStar;
        inText = ++starEnd;
      } else {
        return false;
      }
    }
    return pattern.substring(inPattern).chars().allMatch(c -> c == '*');
  }
}
