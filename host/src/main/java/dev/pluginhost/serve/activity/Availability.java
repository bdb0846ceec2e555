package dev.pluginhost.serve.activity;

import com.google.common.collect.EvictingQueue;
import dev.pluginhost.upstream.supervisor.ServerState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The states that one server has been in. Not thread-safe; readers get a copy. */
public final class Availability {
  static final int CHANGES = 100;

  /** The server entered a state. */
  public record Change(Instant at, ServerState state) {}

  private final Queue<Change> changes = EvictingQueue.create(CHANGES);
  private Histogram recoveries = new Histogram();
  private @Nullable ServerState state;
  private int restarts;

  /** When a connection that has not been replaced yet was lost. */
  private @Nullable Duration lostAt;

  /** The latest changes, oldest first. */
  public List<Change> changes() {
    return List.copyOf(changes);
  }

  /** The times from losing a connection to having the next. */
  public Histogram recoveries() {
    return recoveries;
  }

  void note(ServerState seen, int restartsSeen, Instant now, Duration elapsed) {
    if (state == ServerState.CONNECTED && seen == state && restartsSeen > restarts) {
      // The outage was over before a view could show it.
      enter(ServerState.DEGRADED, now, elapsed);
    }
    restarts = restartsSeen;
    if (seen != state) {
      enter(seen, now, elapsed);
    }
  }

  Availability copy() {
    Availability copy = new Availability();
    copy.changes.addAll(changes);
    copy.recoveries = recoveries.copy();
    return copy;
  }

  private void enter(ServerState next, Instant now, Duration elapsed) {
    if (next == ServerState.CONNECTED && lostAt != null) {
      recoveries.add(elapsed.minus(lostAt));
    }
    lostAt =
        switch (next) {
          case DEGRADED, NEEDS_AUTH -> state == ServerState.CONNECTED ? elapsed : lostAt;
          case PENDING -> lostAt;
          case CONNECTED, IDLE, DISABLED, FAILED -> null;
        };
    state = next;
    changes.add(new Change(now, next));
  }
}
