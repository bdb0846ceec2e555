package dev.pluginhost.base.platform;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The secrets that the host has seen, so that no text it shows or logs repeats one. */
public final class Secrets {
  public static final String MASK = "***";

  /** Masking shorter values would garble ordinary words and numbers. */
  private static final int SHORTEST = 6;

  private static final int MAX_PASSING = 256;

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)secret|token|passw|credential|cookie|authorization|api.?key|(access|account|private).?key"
              + "|(^|[^a-z])(key|pat|pass|auth|dsn|sig)$");

  /** A password may hold an unescaped "@" or "/", but digits before a path are a port. */
  private static final Pattern USER_INFO =
      Pattern.compile(
          "://(?:(?<user>[^/\\s:@\\[\"]{0,256}+):(?!\\d++[/?#,])(?<password>[^\\s\"@]{0,256}+(?:@[^/\\s\"?#,]{0,256})?)"
              + "|(?<token>[^/\\s:\"?#,]{1,256}))@");

  /** A user's name in a URL is no secret, and would be masked in every path. A token is longer. */
  private static final int SHORTEST_TOKEN = 16;

  private static final Pattern BEARER =
      Pattern.compile("(?:\\b[Bb]earer|^Basic) ++(?=\\S{0,15}\\d|\\S{16})([^\\s\"',;]++)");

  /**
   * What names the value that follows: in a query, a connection string, a header, JSON or a flag.
   */
  private static final Pattern LABEL =
      Pattern.compile(
          "(?<![\\w-])([\\w-]{1,64}+)(?:=|[\"'] ?: ?|: )|^([\\w-]{1,64}+):(?!//)|(?<!\\S)(--[\\w-]{1,64}+) ++(?!-)");

  /** In quotes, or else up to the next assignment, which Base64's padding is not. */
  private static final Pattern LABELLED_VALUE =
      Pattern.compile(
          "\"((?:[^\"\\\\]++|\\\\.)*+)\"|'([^']*+)'|(.*?)(?=[&;, ] ?[\\w.-]{1,64}+(?: \\w{1,16}+)?=[^=\\s]| --|;?$)",
          Pattern.MULTILINE);

  /** Longest first, so that a secret which holds another is masked whole. */
  private final Set<String> known =
      new ConcurrentSkipListSet<>(
          Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

  /** Tokens are replaced all night, so only those that were last in use are kept. */
  private final Set<String> passing =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder()
              .concurrencyLevel(1)
              .maximumSize(MAX_PASSING)
              .<String, Boolean>build()
              .asMap());

  /** Whether a variable, key or flag of this name is likely to hold a secret. */
  public static boolean isSecretName(String name) {
    return SECRET_NAME.matcher(name).find();
  }

  /** The secrets in a named value: all of it, or those that its own text marks as such. */
  public static List<String> in(String name, String value) {
    List<String> found = new ArrayList<>();
    if (isSecretName(name)) {
      found.add(value);
    }
    for (Matcher url = USER_INFO.matcher(value); url.find(); ) {
      Optional.ofNullable(url.group("password")).ifPresent(found::add);
      Stream.of(url.group("user"), url.group("token"))
          .filter(user -> user != null && user.length() >= SHORTEST_TOKEN)
          .forEach(found::add);
    }
    BEARER.matcher(value).results().forEach(bearer -> found.add(bearer.group(1)));
    for (Matcher label = LABEL.matcher(value); label.find(); ) {
      String key = firstGroup(label);
      // As a variable's name, PWD is the working directory.
      if (isSecretName(key) || Ascii.equalsIgnoreCase(key, "pwd")) {
        Matcher labelled = LABELLED_VALUE.matcher(value).region(label.end(), value.length());
        if (labelled.lookingAt()) {
          found.add(firstGroup(labelled));
        }
      }
    }
    found.removeIf(String::isBlank);
    return found;
  }

  /** The secrets anywhere in a config, such as a provider's {@code apiKey}. */
  public static List<String> in(JsonNode value) {
    List<String> found = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      if (field.getValue().isTextual()) {
        found.addAll(in(field.getKey(), field.getValue().asText()));
      }
    }
    value.forEach(child -> found.addAll(in(child)));
    return found;
  }

  public static boolean isMaskable(String secret) {
    return secret.length() >= SHORTEST;
  }

  /** Text is masked line by line, so each line of a secret counts as one. */
  public void add(String secret) {
    secret.lines().map(String::strip).filter(Secrets::isMaskable).forEach(known::add);
  }

  /** A secret that will be replaced. Add it again at each use. */
  public void addPassing(String secret) {
    if (isMaskable(secret)) {
      passing.add(secret);
    }
  }

  public void addAllIn(Map<String, String> variables) {
    variables.forEach((name, value) -> in(name, value).forEach(this::add));
  }

  public String mask(String text) {
    String masked = text;
    for (String secret : Iterables.concat(passing, known)) {
      masked = masked.replace(secret, MASK);
    }
    return USER_INFO.matcher(masked).replaceAll("://" + MASK + "@");
  }

  private static String firstGroup(MatchResult match) {
    return IntStream.rangeClosed(1, match.groupCount())
        .mapToObj(match::group)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow();
  }
}
