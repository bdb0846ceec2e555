package dev.pluginhost.js.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.concurrent.AwakeClock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Ends realms that compute for too long or fill the heap, and reports those that will not end. */
final class Watchdog implements Runnable {
  private static final Duration TICK = Duration.ofMillis(25);
  private static final long TICKS_UNTIL_STUCK = Duration.ofSeconds(5).dividedBy(TICK);

  /** A longer gap between ticks is a pause of the whole worker. */
  private static final Duration LONGEST_TICK = Duration.ofMillis(250);

  /**
   * Other threads hold a realm's objects for a moment longer, and nobody would account for them.
   */
  private static final long TICKS_TO_LET_GO = Duration.ofSeconds(1).dividedBy(TICK);

  private final Collection<PluginRealm> realms;
  private final Runnable onFull;
  private final Map<PluginRealm, Integer> ticksSinceEnd = new HashMap<>();

  /**
   * @param realms a live view, from which this removes a realm once its thread is gone
   * @param onFull told when the heap is full, and no realm can be shown to hold it
   */
  Watchdog(Collection<PluginRealm> realms, Runnable onFull) {
    this.realms = realms;
    this.onFull = onFull;
  }

  @Override
  public void run() {
    HeapGuard heap = new HeapGuard(onFull);
    AwakeClock clock = new AwakeClock(System::nanoTime, LONGEST_TICK);
    boolean awaitsRelease = false;
    long ticksToWait = 0;
    while (true) {
      Uninterruptibles.sleepUninterruptibly(TICK);
      try {
        Duration passed = clock.tick();
        realms.forEach(realm -> realm.enforceBusyLimit(passed));
        if (realms.removeIf(this::isOver) && awaitsRelease) {
          awaitsRelease = false;
          ticksToWait = TICKS_TO_LET_GO;
        }
        if (ticksToWait > 0) {
          ticksToWait--;
        } else if (realms.stream().noneMatch(PluginRealm::hasEnded)) {
          awaitsRelease = heap.check(realms);
        }
      } catch (OutOfMemoryError alreadyFull) {
        // The script that caused it gets the same error, and the next round finds room again.
      }
    }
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
