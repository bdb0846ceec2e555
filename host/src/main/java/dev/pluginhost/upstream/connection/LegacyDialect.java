package dev.pluginhost.upstream.connection;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Pending;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A session that began with {@code initialize}. */
final class LegacyDialect implements Dialect {
  private final Connection connection;
  private final Habits habits;
  private final JsonNode greeting;
  private final Map<String, CompletableFuture<Outcome>> subscriptions = new ConcurrentHashMap<>();
  private final Pending open = new Pending();
  private volatile Optional<LogLevel> logLevel = Optional.empty();
  private volatile CompletableFuture<Outcome> logLevelSet = completedFuture(Outcome.DONE);

  LegacyDialect(Connection connection, Habits habits, JsonNode greeting) {
    this.habits = habits;
    this.connection = connection;
    this.greeting = greeting;
  }

  @Override
  public JsonNode greeting() {
    return greeting;
  }

  @Override
  public String probeMethod() {
    return "ping";
  }

  @Override
  public ObjectNode outgoing(String method, ObjectNode params, Backchannel agent) {
    return habits.refusesMeta()
        ? Json.object().<ObjectNode>setAll(params).without("_meta")
        : params;
  }

  @Override
  public CompletableFuture<Outcome> exchange(
      String method, ObjectNode params, Supplier<CompletableFuture<Outcome>> send) {
    return send.get();
  }

  @Override
  public Reply incoming(String method, Reply reply) {
    if (method.equals("tools/call") && habits.onReplyToMeta(reply)) {
      connection.warn("it refuses _meta, so later calls go without it and report no progress");
    }
    return reply;
  }

  @Override
  public List<JsonNode> callable(List<JsonNode> tools) {
    return tools;
  }

  @Override
  public void wish(Wishes wishes) {
    for (String uri : List.copyOf(Sets.difference(subscriptions.keySet(), wishes.resources()))) {
      subscriptions.remove(uri);
      Futures.whenDone(send("resources/unsubscribe", Json.object().put("uri", uri)), () -> {});
    }
    for (String uri : List.copyOf(Sets.difference(wishes.resources(), subscriptions.keySet()))) {
      subscriptions.put(uri, send("resources/subscribe", Json.object().put("uri", uri)));
    }
    if (wishes.logLevel().isPresent()
        && !wishes.logLevel().equals(logLevel)
        && greeting.path("capabilities").has("logging")) {
      logLevel = wishes.logLevel();
      logLevelSet =
          send("logging/setLevel", Json.object().put("level", wishes.logLevel().get().label()));
    }
  }

  @Override
  public CompletableFuture<Outcome> granted(Optional<String> resource) {
    return resource.map(subscriptions::get).orElse(logLevelSet).copy();
  }

  @Override
  public void onAcknowledged(JsonNode subscriptionId) {}

  @Override
  public void stop() {
    open.cancelAll();
  }

  private CompletableFuture<Outcome> send(String method, ObjectNode params) {
    CompletableFuture<Outcome> request = connection.request(method, params);
    open.add(request);

    // Whoever waits for it may try again on the next connection, which is told the same wishes.
    return request.exceptionally(
        withdrawn -> new Outcome.NotSent(connection.failure("the connection was replaced")));
  }
}
