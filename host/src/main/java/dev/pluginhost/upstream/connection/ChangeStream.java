package dev.pluginhost.upstream.connection;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Backoff;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds a {@code subscriptions/listen} request open, and opens it again with back-off when it ends.
 */
final class ChangeStream {
  private static final Duration FIRST_DELAY = Duration.ofMillis(250);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(30);

  private final Connection connection;
  private final JsonNode capabilities;
  private final Scheduler scheduler;
  private final SerialQueue queue = new SerialQueue();
  private @Nullable Set<String> resources;
  private Cancellable current = Cancellable.NONE;
  private final Backoff backoff = new Backoff(FIRST_DELAY, LONGEST_DELAY);
  private long currentId;
  private boolean hadGap;
  private boolean stopped;
  private CompletableFuture<Outcome> acknowledged = new CompletableFuture<>();

  ChangeStream(Connection connection, JsonNode capabilities, Scheduler scheduler) {
    this.connection = connection;
    this.capabilities = capabilities;
    this.scheduler = scheduler;
  }

  void listenFor(Set<String> wanted) {
    queue.execute(
        () -> {
          if (!stopped && !wanted.equals(resources)) {
            resources = wanted;
            open();
          }
        });
  }

  CompletableFuture<Outcome> acknowledged() {
    return completedFuture(this).thenComposeAsync(stream -> acknowledged.copy(), queue);
  }

  void onAcknowledged(JsonNode subscriptionId) {
    queue.execute(
        () -> {
          if (subscriptionId.asLong(currentId) == currentId
              && acknowledged.complete(Outcome.DONE)
              && hadGap) {
            connection.announceChange(Set.of(ListKind.values()));
          }
        });
  }

  void stop() {
    queue.execute(
        () -> {
          stopped = true;
          current.cancel();
          acknowledged.complete(
              new Outcome.NotSent(connection.failure("the connection was replaced")));
        });
  }

  private void open() {
    current.cancel();
    ObjectNode filter = filter();
    if (filter.isEmpty()) {
      return;
    }
    hadGap = currentId != 0;
    acknowledged = acknowledged.isDone() ? new CompletableFuture<>() : acknowledged;
    Duration opened = scheduler.elapsed();
    RequestTable.Entry request =
        connection.open(Modern.LISTEN, Json.object().set("notifications", filter));
    currentId = request.id;
    current = () -> request.outcome.cancel(true);
    Futures.whenDone(
        request.outcome,
        outcome -> queue.execute(() -> ended(request.id, outcome, opened)),
        withdrawn -> {});
  }

  private ObjectNode filter() {
    ObjectNode filter = Json.object();
    Arrays.stream(ListKind.values())
        .filter(kind -> capabilities.path(kind.capability).path("listChanged").asBoolean())
        .forEach(kind -> filter.put(kind.changeFilter(), true));
    if (resources != null && !resources.isEmpty()) {
      resources.forEach(filter.putArray("resourceSubscriptions")::add);
    }
    return filter;
  }

  private void ended(long id, Outcome outcome, Duration opened) {
    if (stopped || id != currentId) {
      return;
    }
    acknowledged.complete(outcome);
    if (Outcome.hasCode(outcome, JsonRpc.METHOD_NOT_FOUND)) {
      return;
    }
    if (scheduler.elapsed().minus(opened).compareTo(LONGEST_DELAY) >= 0) {
      backoff.reset();
    }
    current = queue.schedule(scheduler, backoff.next(), this::open);
  }
}
