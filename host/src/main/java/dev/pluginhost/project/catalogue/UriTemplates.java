package dev.pluginhost.project.catalogue;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.List;

/**
 * Tells whether a URI could have come from an RFC 6570 template. It errs towards yes: the server
 * has the last word.
 */
public final class UriTemplates {
  private static final Splitter LITERALS = Splitter.onPattern("\\{[^}]*}");

  private UriTemplates() {}

  public static boolean matches(String template, String uri) {
    List<String> literals = LITERALS.splitToList(template);
    if (!uri.startsWith(literals.get(0)) || !uri.endsWith(Iterables.getLast(literals))) {
      return false;
    }
    int position = 0;
    for (String literal : literals) {
      int found = uri.indexOf(literal, position);
      if (found < 0) {
        return false;
      }
      position = found + literal.length();
    }
    return true;
  }
}
