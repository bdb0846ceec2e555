package dev.pluginhost.config;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.platform.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Picks the credentials out of a server's entry. */
final class EntrySecrets {
  private static final Pattern PLAIN_HEADER =
      Pattern.compile("(?i)accept.*|content-.*|user-agent|origin");

  private EntrySecrets() {}

  /** {@code own} holds the entry's own environment or headers. */
  static List<String> of(Endpoint endpoint, Map<String, String> own) {
    List<String> found = new ArrayList<>();
    if (endpoint instanceof Endpoint.Local local) {
      own.forEach((name, value) -> found.addAll(Secrets.in(name, value)));
      String previous = "";
      for (String word : local.command()) {
        found.addAll(Secrets.in(flagOf(word, previous), word));
        previous = word;
      }
    } else if (endpoint instanceof Endpoint.Remote remote) {
      own.forEach(
          (name, value) -> {
            if (!PLAIN_HEADER.matcher(name).matches()) {
              found.add(value);
            }
          });
      found.addAll(Secrets.in("", remote.url().toString()));
    }
    // A server that echoes "Bearer x" may echo just the x.
    return found.stream()
        .flatMap(secret -> Stream.of(secret, secret.substring(secret.lastIndexOf(' ') + 1)))
        .filter(Secrets::isMaskable)
        .distinct()
        .toList();
  }

  /** The flag whose value {@code word} is on a command line, or else the empty string. */
  static String flagOf(String word, String previous) {
    return previous.startsWith("-") && !previous.contains("=") && !word.startsWith("-")
        ? previous
        : "";
  }
}
