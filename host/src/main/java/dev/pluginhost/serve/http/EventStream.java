package dev.pluginhost.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Pieces;
import java.time.Duration;
import java.util.List;

/**
 * A response of server-sent events. Sending never blocks, and what waits for a slow client is
 * bounded.
 */
public final class EventStream {
  /** Keeps proxies from closing the stream, and is how a client that has gone is noticed. */
  public static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

  /** For a client that cancels by closing the response, which only a write shows. */
  public static final Duration CANCELLATION_CHECK = Duration.ofSeconds(1);

  private static final List<byte[]> COMMENT = List.of(":\n\n".getBytes(UTF_8));

  private final Outflow outflow;
  private final Scheduler scheduler;
  private final Duration interval;
  private volatile Cancellable keepAlive = Cancellable.NONE;

  private EventStream(Outflow outflow, Scheduler scheduler, Duration interval) {
    this.outflow = outflow;
    this.scheduler = scheduler;
    this.interval = interval;
  }

  static EventStream open(Outflow outflow, Scheduler scheduler, Duration interval) {
    EventStream stream = new EventStream(outflow, scheduler, interval);
    stream.keepAlive();
    return stream;
  }

  /** Sends a message that the client must get. */
  public void send(JsonNode message) {
    outflow.write(Pieces.of("event: message\ndata: ", message, "\n\n"));
  }

  /** Sends a message unless the client is far behind. */
  public void offer(JsonNode message) {
    if (!outflow.isFarBehind()) {
      send(message);
    }
  }

  /** Ends the response after what has been sent. */
  public void close() {
    outflow.end();
    keepAlive.cancel();
  }

  private void keepAlive() {
    if (outflow.takesMore()) {
      keepAlive = scheduler.schedule(interval, this::keepAlive);
      if (outflow.queuedBytes() == 0) {
        outflow.write(COMMENT);
      }
    }
  }
}
