package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpCall;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * The response to one POST: plain JSON if the answer is all there is to say, and else an event
 * stream.
 */
final class PostResponse implements Outlet {
  private final HttpCall call;
  private final Scheduler scheduler;
  private final Duration keepAlive;
  private final SerialQueue queue = new SerialQueue();
  private final boolean acceptsEvents;
  private final Cancellable slowTimer;
  private @Nullable EventStream events;
  private boolean finished;

  /**
   * After {@code keepAlive} without an answer the stream opens, since clients and proxies give up
   * on a silent response.
   */
  PostResponse(HttpCall call, Scheduler scheduler, Duration keepAlive) {
    this.call = call;
    this.scheduler = scheduler;
    this.keepAlive = keepAlive;
    acceptsEvents =
        call.header("Accept")
            .map(types -> types.contains("text/event-stream") || types.contains("*/*"))
            .orElse(true);
    slowTimer = scheduler.schedule(keepAlive, () -> withStream(opened -> {}));
  }

  @Override
  public void send(JsonNode message) {
    queue.execute(
        () -> {
          if (!finished) {
            stream().send(message);
          }
        });
  }

  @Override
  public void offer(JsonNode message) {
    withStream(stream -> stream.offer(message));
  }

  /** For a body that held no request. */
  void accepted() {
    slowTimer.cancel();
    call.respond(HttpStatus.ACCEPTED_202);
  }

  /** A cancelled request has no answer, and gets a stream that just ends. */
  void finish(int status, Optional<JsonNode> answer) {
    queue.execute(
        () -> {
          finished = true;
          slowTimer.cancel();
          if (events == null && answer.isPresent()) {
            call.respond(status, answer.get());
          } else {
            answer.ifPresent(stream()::send);
            stream().close();
          }
        });
  }

  private void withStream(Consumer<EventStream> action) {
    queue.execute(
        () -> {
          if (!finished && acceptsEvents) {
            action.accept(stream());
          }
        });
  }

  private EventStream stream() {
    if (events == null) {
      events = call.openEvents(scheduler, keepAlive);
    }
    return events;
  }
}
