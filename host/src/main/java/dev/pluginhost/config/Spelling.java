package dev.pluginhost.config;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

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

  /** Levenshtein's edit distance, in which two swapped neighbours are one edit too. */
  private static int distance(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
