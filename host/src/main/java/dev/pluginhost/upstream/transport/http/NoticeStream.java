package dev.pluginhost.upstream.transport.http;

import com.google.common.collect.Comparators;
import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Backoff;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;

/**
 * The optional GET stream of Streamable HTTP. Servers and proxies end it at will, so it is opened
 * again where it ended; when that shows the server or the session to be gone, the connection is.
 */
final class NoticeStream extends Bookmark {
  private static final Duration FIRST_DELAY = Duration.ofMillis(250);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);
  private static final Duration STABLE_AFTER = Duration.ofSeconds(10);
  private static final List<String> LISTS = List.of("tools", "prompts", "resources");

  private final Exchanges exchanges;
  private final URI url;
  private final Map<String, String> headers;
  private final TransportListener listener;
  private final Scheduler scheduler;
  private final Consumer<byte[]> onMessage;
  private final AtomicBoolean started = new AtomicBoolean();
  private final Backoff backoff = new Backoff(FIRST_DELAY, LONGEST_DELAY);
  private volatile boolean offered;
  private volatile boolean refused;
  private volatile Cancellable timer = Cancellable.NONE;

  NoticeStream(
      Exchanges exchanges,
      URI url,
      Map<String, String> headers,
      TransportListener listener,
      Scheduler scheduler,
      Consumer<byte[]> onMessage) {
    this.exchanges = exchanges;
    this.url = url;
    this.headers = headers;
    this.listener = listener;
    this.scheduler = scheduler;
    this.onMessage = onMessage;
  }

  void openOnce() {
    if (started.compareAndSet(false, true)) {
      exchanges.whenClosed(() -> timer.cancel());
      open();
    }
  }

  /** Whether the stream is open, or may yet be. */
  boolean mayCarry() {
    return started.get() && !refused;
  }

  @Override
  public void onHeaders(HttpFields fields, boolean isEventStream) {
    if (offered && isEventStream && lastEventId().isEmpty()) {
      // What the server said in the gap is lost, and may have been any of these.
      LISTS.forEach(
          list ->
              listener.onMessage(
                  Json.bytes(JsonRpc.notification("notifications/" + list + "/list_changed"))));
    }
    offered = offered || isEventStream;
  }

  @Override
  public void event(String name, byte[] data) {
    if (name.equals("message")) {
      onMessage.accept(data);
    }
  }

  private void open() {
    Duration opened = scheduler.elapsed();
    Futures.whenDone(
        exchanges.listen(url, resuming(headers), this),
        exchange -> ended(exchange, opened),
        cancelled -> {});
  }

  private void ended(Exchange exchange, Duration opened) {
    if (exchanges.isClosed()) {
      return;
    }
    if (exchange instanceof Exchange.Unreached) {
      listener.onClosed(CloseReason.of(exchange.reason()));
    } else if (exchange instanceof Exchange.Denied denied) {
      refused = true;
      if (offered && !denied.scopeOnly()) {
        listener.onClosed(CloseReason.unauthorized(denied.reason()));
      }
    } else if (!(exchange instanceof Exchange.Completed response)
        || response.isBusy()
        || HttpStatus.isServerError(response.status())) {
      reopen(opened, exchange);
    } else if (offered
        && (response.status() == HttpStatus.NOT_FOUND_404 || response.saysSessionIsUnknown())) {
      listener.onClosed(CloseReason.of("the session is lost: " + response.reason()));
    } else if (offered) {
      if (!response.isSuccess()) {
        // The server may no longer have that event. A stream with a gap is better than none.
        onEventId("");
      }
      reopen(opened, exchange);
    } else {
      // Any other refusal of the first request, 404 too, only says that there is no such stream.
      refused = true;
    }
  }

  private void reopen(Duration opened, Exchange ended) {
    if (scheduler.elapsed().minus(opened).compareTo(STABLE_AFTER) >= 0) {
      backoff.reset();
    }
    Duration wait = Comparators.max(backoff.next(), pauseAfter(ended));
    timer = scheduler.schedule(wait, this::open);
  }
}
