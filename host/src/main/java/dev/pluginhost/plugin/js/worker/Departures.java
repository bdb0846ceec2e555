package dev.pluginhost.plugin.js.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Follows realms that have ended until their threads are gone, and reports those that stay. It
 * counts ticks, so that a pause is not taken for a thread that is stuck.
 */
final class Departures {
  private static final long TICKS_UNTIL_STUCK = Duration.ofSeconds(5).dividedBy(Watchdog.TICK);

  /** Other threads hold a realm's objects for a moment longer. */
  private static final long TICKS_TO_LET_GO = Duration.ofSeconds(1).dividedBy(Watchdog.TICK);

  private final Collection<PluginRealm> realms;
  private final Map<PluginRealm, Integer> ticksSinceEnd = new HashMap<>();
  private long ticksUntilReleased;

  /**
   * @param realms a live view, from which this removes a realm once its thread is gone
   */
  Departures(Collection<PluginRealm> realms) {
    this.realms = realms;
  }

  void tick() {
    tickAllBut(List.of());
  }

  /**
   * Waits until the realms that have ended are gone.
   *
   * @param halted these cannot go before they are let run again
   */
  void awaitAllBut(Collection<PluginRealm> halted) {
    while (realms.stream().anyMatch(realm -> realm.hasEnded() && !halted.contains(realm))) {
      Uninterruptibles.sleepUninterruptibly(Watchdog.TICK);
      tickAllBut(halted);
    }
  }

  /** Waits until the memory of the last one that went can be free. False if it already could. */
  boolean awaitRelease() {
    long ticks = ticksUntilReleased;
    ticksUntilReleased = 0;
    Uninterruptibles.sleepUninterruptibly(Watchdog.TICK.multipliedBy(ticks));
    return ticks > 0;
  }

  private void tickAllBut(Collection<PluginRealm> halted) {
    boolean anyWent = realms.removeIf(realm -> !halted.contains(realm) && isOver(realm));
    ticksUntilReleased = anyWent ? TICKS_TO_LET_GO : Math.max(0, ticksUntilReleased - 1);
  }

  private boolean isOver(PluginRealm realm) {
    if (!realm.hasEnded()) {
      return false;
    }
    if (realm.thread().isAlive()) {
      if (ticksSinceEnd.merge(realm, 1, Integer::sum) < TICKS_UNTIL_STUCK) {
        return false;
      }
      realm.reportStuck();
    }
    ticksSinceEnd.remove(realm);
    return true;
  }
}
