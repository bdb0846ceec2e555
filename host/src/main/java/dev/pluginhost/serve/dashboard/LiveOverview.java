package dev.pluginhost.serve.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpCall;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Streams the {@link Overview} to a page. It looks a few times a second rather than at each change,
 * so a busy host does no more work for the page than a quiet one.
 */
final class LiveOverview {
  private static final Duration LOOK_EVERY = Duration.ofMillis(400);

  /** An overview goes out at least this often, which makes up for one that a slow page missed. */
  private static final int LOOKS_PER_REPEAT = 12;

  /** The page then asks again, and so must show that its token is still good. */
  private static final int LOOKS_PER_STREAM = 1500;

  private final Overview overview;
  private final Passes passes;
  private final Scheduler scheduler;
  private final Executor executor;

  LiveOverview(Overview overview, Passes passes, Scheduler scheduler, Executor executor) {
    this.overview = overview;
    this.passes = passes;
    this.scheduler = scheduler;
    this.executor = executor;
  }

  CompletableFuture<?> watch(HttpCall call) {
    CompletableFuture<Void> over = new CompletableFuture<>();
    call.whenOver(() -> over.complete(null));
    EventStream stream = call.openEvents(scheduler);
    Futures.whenDone(over, stream::close);
    executor.execute(() -> look(stream, call.token(), over, 0, MissingNode.getInstance()));
    return over;
  }

  private void look(
      EventStream stream, String pass, CompletableFuture<Void> over, int looks, JsonNode sent) {
    if (over.isDone() || looks == LOOKS_PER_STREAM || passes.hasExpired(pass)) {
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
              LOOK_EVERY,
              () -> executor.execute(() -> look(stream, pass, over, looks + 1, scopes)));
    } catch (RuntimeException e) {
      over.completeExceptionally(e);
    }
  }
}
