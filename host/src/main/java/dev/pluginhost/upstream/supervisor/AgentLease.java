package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.protocol.call.Caller;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The supervisor that one agent has to itself, and whether it still needs it. */
final class AgentLease {
  /** Longer than an agent takes to open its stream again, or a model to make its next call. */
  static final Duration GRACE = Duration.ofMinutes(5);

  private final Supervisors.Lease lease;
  private final Scheduler clock;
  private final Map<Interest, Cancellable> wishes = new HashMap<>();
  private Presence presence = () -> Presence.Sign.UNKNOWN;
  private int openRequests;
  private Duration lastSeen;

  AgentLease(Supervisors.Lease lease, Scheduler clock) {
    this.lease = lease;
    this.clock = clock;
    lastSeen = clock.elapsed();
  }

  Supervisors.Lease lease() {
    return lease;
  }

  Duration lastSeen() {
    return lastSeen;
  }

  void keep(Interest interest) {
    wishes.put(interest, lease.supervisor().keep(interest));
  }

  void withdraw(Interest interest) {
    Optional.ofNullable(wishes.remove(interest)).ifPresent(Cancellable::cancel);
  }

  void onRequest(Caller caller) {
    openRequests++;
    if (caller.backchannel().conversation() instanceof Presence agent) {
      presence = agent;
    }
  }

  void onRequestEnded() {
    openRequests--;
    lastSeen = clock.elapsed();
  }

  void lookForAgent() {
    if (presence.sign() == Presence.Sign.HERE) {
      lastSeen = clock.elapsed();
    }
  }

  /** Whether it is of no more use, when a process may be unused for {@code idleStop}. */
  boolean isSpent(Duration idleStop) {
    if (openRequests > 0 || wishes.keySet().stream().anyMatch(wish -> wish.resource.isPresent())) {
      return false;
    }
    return hasStopped() || isUnseenFor(presence.sign() == Presence.Sign.GONE ? GRACE : idleStop);
  }

  /** Whether it may end early, for an agent that would otherwise be refused. */
  boolean canMakeWay() {
    return openRequests == 0
        && switch (presence.sign()) {
          case HERE -> hasStopped();
          case GONE -> true;
          case UNKNOWN -> hasStopped() || isUnseenFor(GRACE);
        };
  }

  private boolean hasStopped() {
    return lease.status().state() == ServerState.IDLE;
  }

  private boolean isUnseenFor(Duration time) {
    return clock.elapsed().minus(lastSeen).compareTo(time) >= 0;
  }
}
