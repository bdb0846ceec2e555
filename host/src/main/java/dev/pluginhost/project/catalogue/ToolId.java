package dev.pluginhost.project.catalogue;

import com.google.common.base.CharMatcher;

/**
 * A tool, whatever it is called in a list.
 *
 * @param owner the name of a server or a plugin
 * @param name what its owner calls it
 */
public record ToolId(boolean fromPlugin, String owner, String name) {
  private static final CharMatcher UNSAFE =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.anyOf("_-"))
          .negate();

  /** The name that OpenCode would use, of any length. Rules and hooks match this one. */
  public String openCodeName() {
    return fromPlugin ? safe(name) : prefixOf(owner) + safe(name);
  }

  public static String prefixOf(String server) {
    return safe(server) + "_";
  }

  boolean neededNoReplacing() {
    return openCodeName().equals(fromPlugin ? name : owner + "_" + name);
  }

  /**
   * JavaScript replaces each half of a surrogate pair, so OpenCode has two underscores for an
   * emoji.
   */
  private static String safe(String text) {
    return UNSAFE.replaceFrom(text, '_');
  }
}
