package dev.pluginhost.upstream.oauth;

import com.google.common.base.Ascii;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/**
 * What a server's {@code WWW-Authenticate} asks of a bearer token.
 *
 * @param resourceMetadata where the server describes its authorization
 * @param insufficientScope whether the token was good, but not for this request
 */
public record Challenge(
    Optional<String> resourceMetadata, List<String> scopes, boolean insufficientScope) {
  static final Challenge NONE = new Challenge(Optional.empty(), List.of(), false);

  /** A scheme, or a parameter with a quoted or bare value. */
  private static final Pattern ITEM =
      Pattern.compile(
          "([^\\s,=\"]++)(?:\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s,]*+)))?");

  /** Challenges of other schemes are passed over. */
  public static Challenge in(HttpFields headers) {
    Map<String, String> parameters = new HashMap<>();
    boolean bearer = false;
    Matcher item =
        ITEM.matcher(String.join(", ", headers.getValuesList(HttpHeader.WWW_AUTHENTICATE)));
    while (item.find()) {
      String name = Ascii.toLowerCase(item.group(1));
      String value =
          item.group(2) == null ? item.group(3) : item.group(2).replaceAll("\\\\(.)", "$1");
      if (value == null) {
        bearer = name.equals("bearer");
      } else if (bearer) {
        parameters.putIfAbsent(name, value);
      }
    }
    return new Challenge(
        Optional.ofNullable(parameters.get("resource_metadata")),
        Scopes.split(parameters.getOrDefault("scope", "")),
        "insufficient_scope".equals(parameters.get("error")));
  }

  /** One login should satisfy both this challenge and a {@code later} one. */
  Challenge and(Challenge later) {
    return new Challenge(
        later.resourceMetadata.or(() -> resourceMetadata),
        Scopes.union(insufficientScope ? scopes : List.of(), later.scopes),
        insufficientScope || later.insufficientScope);
  }
}
