package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Queues;
import dev.pluginhost.base.concurrent.Scheduler;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The ids that one agent has cancelled while no such request was open. Over HTTP each message has a
 * connection of its own, so the request may be yet to come.
 */
final class EarlyCancellations {
  static final int MAX_KEPT = 100;
  private static final int MAX_ID_LENGTH = 256;

  /** A request that has not come by then is lost, or came long ago. */
  static final Duration KEPT_FOR = Duration.ofSeconds(10);

  private final Set<JsonNode> ids = ConcurrentHashMap.newKeySet();

  /** A cancellation of one of these is not early, and must spare the next request with that id. */
  private final Queue<JsonNode> lastBegun =
      Queues.synchronizedQueue(EvictingQueue.create(MAX_KEPT));

  void onBegun(JsonNode id) {
    if (fits(id)) {
      lastBegun.add(id);
    }
  }

  void add(JsonNode id, Scheduler scheduler) {
    if (fits(id) && !lastBegun.contains(id) && ids.size() < MAX_KEPT && ids.add(id)) {
      scheduler.schedule(KEPT_FOR, () -> ids.remove(id));
    }
  }

  /** Whether this id is among them. It counts once. */
  boolean take(JsonNode id) {
    return ids.remove(id);
  }

  private static boolean fits(JsonNode id) {
    return id.isInt() || (id.isValueNode() && id.asText().length() <= MAX_ID_LENGTH);
  }
}
