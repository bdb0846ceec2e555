package dev.pluginhost.upstream.network;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.jetty.http.HttpDateTime;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/** Reads the {@code Retry-After} header. */
public final class RetryAfter {
  /** A wrong clock or a slip of the server's must not keep it away for good. */
  private static final Duration LONGEST = Duration.ofHours(1);

  private RetryAfter() {}

  /** Zero if the header is absent, malformed or in the past. */
  public static Duration in(HttpFields headers, Instant now) {
    String value = headers.get(HttpHeader.RETRY_AFTER);
    if (value == null) {
      return Duration.ZERO;
    }
    Duration wait;
    if (value.matches("[0-9]+")) {
      wait = value.length() > 9 ? LONGEST : Duration.ofSeconds(Long.parseLong(value));
    } else {
      // The server's own time of day keeps a difference between the clocks out of it.
      Instant from = date(headers.get(HttpHeader.DATE)).orElse(now);
      wait = Duration.between(from, date(value).orElse(from));
    }
    return wait.isNegative() ? Duration.ZERO : Comparators.min(wait, LONGEST);
  }

  private static Optional<Instant> date(@Nullable String text) {
    long millis = text == null ? -1 : HttpDateTime.parseToEpoch(text);
    return millis < 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }
}
