package dev.pluginhost.cli.client;

import com.google.common.base.Ascii;
import dev.pluginhost.config.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a person may have meant by a name that does not exist. */
public final class Suggestions {
  private static final int MAX_SHOWN = 5;
  private static final int SHORTEST_PART = 3;

  private Suggestions() {}

  /** A sentence to append to the error, with its leading full stop; empty if nothing is alike. */
  public static String forName(String typed, Collection<String> names) {
    List<String> alike =
        Stream.concat(
                Spelling.closest(typed, names).stream(),
                names.stream()
                    .filter(name -> isPartOf(typed, name))
                    .sorted(Comparator.comparing(String::length).thenComparing(name -> name)))
            .distinct()
            .limit(MAX_SHOWN)
            .toList();
    return alike.isEmpty() ? "" : ". Did you mean " + String.join(" or ", alike) + "?";
  }

  /** The same, or else all the names if they are few. */
  public static String among(String typed, Collection<String> names) {
    String alike = forName(typed, names);
    return !alike.isEmpty() || names.isEmpty() || names.size() > 2 * MAX_SHOWN
        ? alike
        : ". Choose from: " + String.join(", ", names.stream().sorted().toList());
  }

  /** People leave out a tool's server, and may misspell the rest too. */
  private static boolean isPartOf(String typed, String name) {
    return typed.length() >= SHORTEST_PART
        && (Ascii.toLowerCase(name).contains(Ascii.toLowerCase(typed))
            || Spelling.closest(typed, List.of(name.substring(name.indexOf('_') + 1))).isPresent());
  }
}
