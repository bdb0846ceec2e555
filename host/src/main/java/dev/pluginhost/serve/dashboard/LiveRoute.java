package dev.pluginhost.serve.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Streams the {@link Overview} to a page. It looks a few times a second rather than at each change,
 * so a busy host does no more work for the page than a quiet one.
 */
final class LiveRoute implements HttpRoute.Group {
  private static final Duration LOOK_EVERY = Duration.ofMillis(400);

  /** An overview goes out at least this often, which makes up for one that a slow page missed. */
  private static final int LOOKS_PER_REPEAT = 12;

  /** The page then asks again, and so must show that its pass is still good. */
  private static final int LOOKS_PER_STREAM = 1500;

  private final Overview overview;
  private final Scheduler scheduler;
  private final Executor executor;

  @Inject
  LiveRoute(Overview overview, Scheduler scheduler, Executor executor) {
    this.overview = overview;
    this.scheduler = scheduler;
    this.executor = executor;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(new HttpRoute("GET", "/api/dashboard/events", Audience.DASHBOARD, this::watch));
  }

  private CompletableFuture<?> watch(HttpCall call) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    call.whenOver(() -> over.complete(null));
    EventStream stream = call.openEvents(scheduler);
    Futures.whenDone(over, stream::close);
    executor.execute(() -> look(stream, over, 0, MissingNode.getInstance()));
    return over;
  }

  private void look(EventStream stream, CompletableFuture<Void> over, int looks, JsonNode sent) {
    if (over.isDone() || looks == LOOKS_PER_STREAM) {
      over.complete(null);
      return;
    }
    try {
      JsonNode scopes = overview.scopes();
      if (looks % LOOKS_PER_REPEAT == 0 || !scopes.equals(sent)) {
        ObjectNode message =
            Json.object()
                .put("version", HostIdentity.VERSION)
                .put("now", scheduler.now().toEpochMilli());
        stream.offer(message.set("scopes", scopes));
      }
      Cancellable unused =
          scheduler.schedule(
              LOOK_EVERY, () -> executor.execute(() -> look(stream, over, looks + 1, scopes)));
    } catch (RuntimeException e) {
      over.completeExceptionally(e);
    }
  }
}
