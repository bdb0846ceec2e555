package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls that wait for a modern agent to come back with input. The state that names one cannot be
 * guessed, and works once.
 */
final class ParkedCalls {
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  /** For each token, or each agent on standard input. */
  static final int MAX_PARKED = 1000;

  /** Of their arguments, for the same. The one that comes last does not count. */
  static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  private record Parked(StatelessCall call, int bytes, Cancellable expiry) {}

  private final Scheduler scheduler;
  private final Map<String, Parked> byState = new ConcurrentHashMap<>();
  private final Multiset<String> bySession = ConcurrentHashMultiset.create();
  private final Multiset<String> bytesBySession = ConcurrentHashMultiset.create();

  @Inject
  ParkedCalls(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** The reply that asks for the input. */
  Reply park(StatelessCall call, ObjectNode questions) {
    if (bySession.count(call.sessionId()) >= MAX_PARKED
        || bytesBySession.count(call.sessionId()) > MAX_BYTES) {
      call.abandon();
      return Unanswered.fault(
          Undelivered.MAY_HAVE_RUN,
          JsonRpc.INTERNAL_ERROR,
          "The limit of %s calls that wait for input, or of their %s MB, is reached. This one may have run in part"
              .formatted(MAX_PARKED, MAX_BYTES >> 20));
    }
    String state = UUID.randomUUID().toString();
    Cancellable expiry =
        scheduler.schedule(
            PATIENCE,
            () -> {
              if (take(state, call)) {
                call.abandon();
              }
            });
    bySession.add(call.sessionId());
    int bytes = call.size();
    bytesBySession.add(call.sessionId(), bytes);
    byState.put(state, new Parked(call, bytes, expiry));
    return new Reply.Result(
        Json.object()
            .put("resultType", Modern.INPUT_REQUIRED)
            .put("requestState", state)
            .set("inputRequests", questions));
  }

  CompletableFuture<Reply> resume(
      String sessionId, String method, ObjectNode params, Outlet outlet) {
    String state = params.path("requestState").asText();
    Parked parked = byState.get(state);
    if (parked == null
        || !parked.call().isResumedBy(sessionId, method, params)
        || !take(state, parked.call())) {
      // Starting afresh could run what has already begun a second time.
      return completedFuture(
          Unanswered.fault(
              Undelivered.MAY_HAVE_RUN,
              JsonRpc.INVALID_PARAMS,
              "The requestState is unknown, used or expired. The call that it belonged to may have run in part"));
    }
    parked.expiry().cancel();
    return parked.call().resume(params, outlet);
  }

  /** True for the first who tries. */
  private boolean take(String state, StatelessCall call) {
    Parked parked = byState.remove(state);
    if (parked != null) {
      bySession.remove(call.sessionId());
      bytesBySession.remove(call.sessionId(), parked.bytes());
    }
    return parked != null;
  }
}
