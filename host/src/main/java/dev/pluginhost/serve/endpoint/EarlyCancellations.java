package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.concurrent.Scheduler;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The ids that one agent has cancelled while no such request was open. Over HTTP each message has a
 * connection of its own, so the request may be yet to come.
 */
final class EarlyCancellations {
  static final int MAX_KEPT = 100;
  private static final int MAX_ID_LENGTH = 256;

  /** Most are merely late, and some agents use an id again. */
  static final Duration KEPT_FOR = Duration.ofSeconds(10);

  private final Set<JsonNode> ids = ConcurrentHashMap.newKeySet();

  void add(JsonNode id, Scheduler scheduler) {
    boolean fits = id.isValueNode() && id.asText().length() <= MAX_ID_LENGTH;
    if (fits && ids.size() < MAX_KEPT && ids.add(id)) {
      scheduler.schedule(KEPT_FOR, () -> ids.remove(id));
    }
  }

  /** Whether this id is among them. It counts once. */
  boolean take(JsonNode id) {
    return ids.remove(id);
  }
}
