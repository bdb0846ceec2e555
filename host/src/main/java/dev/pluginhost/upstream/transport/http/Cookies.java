package dev.pluginhost.upstream.transport.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Urls;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.SetCookieParser;

/**
 * The cookies of one connection, by which a balancer keeps a session on its node. Each connection
 * has its own, since two sessions with one server may live on two nodes. It talks to one host only,
 * so domains play no part.
 */
final class Cookies {
  /** Of the header that they make. Many servers refuse a request whose headers pass 8 KB. */
  private static final int MAX_BYTES = 6 << 10;

  private static final SetCookieParser PARSER = SetCookieParser.newInstance();

  private record Key(String name, String path) {
    boolean covers(String requested) {
      return (requested + "/").startsWith(path.endsWith("/") ? path : path + "/");
    }
  }

  private record Kept(String pair, boolean needsTls, Instant expires) {}

  private final Scheduler clock;
  private final Map<Key, Kept> kept = new LinkedHashMap<>();
  private boolean isUnproven;

  Cookies(Scheduler clock) {
    this.clock = clock;
  }

  /**
   * A copy for the server's next connection. Inherited cookies with which no handshake has
   * succeeded may lead to a dead node, and are not handed on again.
   */
  synchronized Cookies successor() {
    Cookies next = new Cookies(clock);
    if (!isUnproven) {
      next.kept.putAll(kept);
      next.isUnproven = !kept.isEmpty();
    }
    return next;
  }

  synchronized void onHandshake() {
    isUnproven = false;
  }

  /** A cookie that would pass the limit is left out, so the first ones stay. */
  synchronized void keep(HttpFields response) {
    for (String header : response.getValuesList(HttpHeader.SET_COOKIE)) {
      HttpCookie cookie = PARSER.parse(header);
      if (cookie != null) {
        Key key = new Key(cookie.getName(), requireNonNullElse(cookie.getPath(), "/"));
        // As it was written, with any quotes.
        String pair = Splitter.on(';').trimResults().splitToList(header).get(0);
        kept.put(key, new Kept(pair, cookie.isSecure(), expiryOf(cookie)));
        dropExpired();
        if (kept.values().stream().mapToInt(one -> one.pair.length() + 2).sum() > MAX_BYTES) {
          kept.remove(key);
        }
      }
    }
  }

  /** They follow those of the entry's own {@code Cookie} header, and replace none of them. */
  synchronized void addTo(HttpFields.Mutable request, URI url) {
    if (kept.isEmpty()) {
      return;
    }
    dropExpired();
    List<String> own =
        Splitter.on(';')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(Strings.nullToEmpty(request.get(HttpHeader.COOKIE)));
    List<String> pairs = new ArrayList<>(own);
    kept.forEach(
        (key, cookie) -> {
          if (key.covers(url.getRawPath())
              && (!cookie.needsTls || Urls.isSecure(url) || Urls.isLoopback(url))
              && own.stream().noneMatch(pair -> pair.startsWith(key.name + "="))) {
            pairs.add(cookie.pair);
          }
        });
    if (!pairs.isEmpty()) {
      request.put(HttpHeader.COOKIE, String.join("; ", pairs));
    }
  }

  private Instant expiryOf(HttpCookie cookie) {
    return cookie.getMaxAge() >= 0
        ? clock.now().plusSeconds(Math.min(cookie.getMaxAge(), Integer.MAX_VALUE))
        : requireNonNullElse(cookie.getExpires(), Instant.MAX);
  }

  private void dropExpired() {
    kept.values().removeIf(cookie -> !cookie.expires.isAfter(clock.now()));
  }
}
