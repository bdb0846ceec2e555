package dev.pluginhost.base.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code http} and {@code https} URLs. {@link URI} itself finds no host in a name with
 * an underscore, as containers have them.
 */
public final class Urls {
  private static final Pattern AUTHORITY =
      Pattern.compile("(?:(?<user>.*)@)?(?<host>\\[[^]]++]|[^:@]++)(?::(?<port>[0-9]{1,5})?)?");

  /** What browsers and Node take in a URL, and {@link URI} refuses. */
  private static final Pattern NOT_IN_URI = Pattern.compile("[ \"<>\\\\^`{|}]|%(?![0-9A-Fa-f]{2})");

  private static final Pattern ABOVE_ROOT = Pattern.compile("^([^/]*//[^/?#]*)(?:/\\.\\.(?=/))+");

  private Urls() {}

  /** Nothing, unless {@code text} is an {@code http} or {@code https} URL with a host. */
  public static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text)).filter(Urls::isWeb);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  /** Whether the other methods can take this URL. */
  public static boolean isWeb(URI url) {
    return Set.of("http", "https").contains(Ascii.toLowerCase(String.valueOf(url.getScheme())))
        && AUTHORITY.matcher(Strings.nullToEmpty(url.getRawAuthority())).matches()
        && port(url) <= 0xFFFF;
  }

  public static boolean isSecure(URI url) {
    return Ascii.equalsIgnoreCase(url.getScheme(), "https");
  }

  /** In lower case; an IPv6 address keeps its brackets. */
  public static String host(URI url) {
    return Ascii.toLowerCase(part(url, "host").orElseThrow());
  }

  public static int port(URI url) {
    return part(url, "port").map(Integer::parseInt).orElse(defaultPort(url));
  }

  /** In lower case, without credentials or a default port. */
  public static String origin(URI url) {
    return Ascii.toLowerCase(url.getScheme())
        + "://"
        + host(url)
        + (port(url) == defaultPort(url) ? "" : ":" + port(url));
  }

  /** The URL without its query, which may hold a secret. */
  public static String withoutQuery(URI url) {
    return origin(url) + url.getRawPath();
  }

  /** What is sent in the request line. */
  public static String pathAndQuery(URI url) {
    URI ascii = URI.create(url.toASCIIString());
    return (ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath())
        + (ascii.getRawQuery() == null ? "" : "?" + ascii.getRawQuery());
  }

  /** Goes by the text alone, and asks no resolver. */
  public static boolean isLoopback(URI url) {
    String host = host(url);
    return InetAddresses.isUriInetAddress(host)
        ? InetAddresses.forUriString(host).isLoopbackAddress()
        : host.equals("localhost");
  }

  /** The header value for the user and password in a URL. */
  public static Optional<String> basicCredentials(URI url) {
    return rawUserInfo(url)
        .map(raw -> URLDecoder.decode(raw.replace("+", "%2B"), UTF_8))
        .map(user -> user.contains(":") ? user : user + ":")
        .map(user -> "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
  }

  /** Resolves a reference that a server has sent. */
  public static Optional<URI> resolve(URI base, @Nullable String reference) {
    if (reference == null) {
      return Optional.empty();
    }
    String escaped =
        NOT_IN_URI
            .matcher(reference.strip())
            .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    try {
      // URI.resolve goes by an older RFC, as to an empty path, a bare query and a "..".
      URI from = base.getRawPath().isEmpty() ? base.resolve("/") : base;
      URI target = from.resolve(escaped.startsWith("?") ? from.getRawPath() + escaped : escaped);
      return parse(ABOVE_ROOT.matcher(target.toString()).replaceFirst("$1"));
    } catch (IllegalArgumentException notAUrl) {
      return Optional.empty();
    }
  }

  /** The same, unless credentials for {@code base} would go to another origin. */
  public static Optional<URI> withinOrigin(URI base, @Nullable String reference) {
    return resolve(base, reference).filter(url -> origin(url).equals(origin(base)));
  }

  /** Where a redirect may lead: within the origin, or from http to https on the usual ports. */
  public static Optional<URI> redirect(URI from, @Nullable String location) {
    return withinOrigin(from, location)
        .or(
            () ->
                resolve(from, location)
                    .filter(url -> origin(from).equals("http://" + host(from)))
                    .filter(url -> origin(url).equals("https://" + host(from))));
  }

  public static Optional<String> rawUserInfo(URI url) {
    return part(url, "user");
  }

  private static int defaultPort(URI url) {
    return isSecure(url) ? 443 : 80;
  }

  private static Optional<String> part(URI url, String name) {
    Matcher authority = AUTHORITY.matcher(url.getRawAuthority());
    return authority.matches() ? Optional.ofNullable(authority.group(name)) : Optional.empty();
  }
}
