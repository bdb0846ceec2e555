package dev.pluginhost.upstream.oauth;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Stream;

/** Lists of scopes, in order and without repeats. */
final class Scopes {
  private Scopes() {}

  static List<String> split(String spaced) {
    return Splitter.on(' ')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(spaced)
        .distinct()
        .toList();
  }

  static String join(List<String> scopes) {
    return String.join(" ", scopes);
  }

  static List<String> union(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
