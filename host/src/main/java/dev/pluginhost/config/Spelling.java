package dev.pluginhost.config;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the key that a mistyped one was meant to be. */
public final class Spelling {
  private Spelling() {}

  public static Optional<String> closest(String written, Collection<String> keys) {
    int tolerance = written.length() > 5 ? 2 : 1;
    String typed = Ascii.toLowerCase(written);
    return keys.stream()
        .filter(key -> Math.abs(key.length() - typed.length()) <= tolerance)
        .filter(key -> distance(typed, Ascii.toLowerCase(key)) <= tolerance)
        .min(
            Comparator.comparing((String key) -> distance(typed, Ascii.toLowerCase(key)))
                .thenComparing(key -> key));
  }

  /** Levenshtein's edit distance. */
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], row[j + 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
