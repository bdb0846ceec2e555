package dev.pluginhost.upstream.transport.http;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Reads a stream, and keeps the place at which it can be opened again. */
abstract class Bookmark implements Exchanges.Reader {
  private volatile String lastEventId = "";
  private volatile Duration retry = Duration.ZERO;

  @Override
  public final void onEventId(String id) {
    lastEventId = id;
  }

  @Override
  public final void onRetry(Duration delay) {
    retry = delay;
  }

  /** Empty if the server has given none, and so offers no resumption. */
  final String lastEventId() {
    return lastEventId;
  }

  /** How long the server wants its client to wait after {@code ended}. */
  final Duration pauseAfter(Exchange ended) {
    return ended instanceof Exchange.Completed response
        ? Comparators.max(retry, response.retryAfter())
        : retry;
  }

  /** {@code headers}, and the place if there is one. */
  final Map<String, String> resuming(Map<String, String> headers) {
    Map<String, String> all = new HashMap<>(headers);
    if (!lastEventId.isEmpty()) {
      all.put("Last-Event-ID", lastEventId);
    }
    return all;
  }
}
