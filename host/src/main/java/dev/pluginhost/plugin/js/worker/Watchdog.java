package dev.pluginhost.plugin.js.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.concurrent.AwakeClock;
import java.time.Duration;
import java.util.Collection;

/** Ends realms that compute for too long or fill the heap, and reports those that will not end. */
final class Watchdog implements Runnable {
  static final Duration TICK = Duration.ofMillis(25);

  /** A longer gap between ticks is a pause of the whole worker. */
  private static final Duration LONGEST_TICK = Duration.ofMillis(250);

  private final Collection<PluginRealm> realms;
  private final Runnable onFull;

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
    Departures departures = new Departures(realms);
    HeapGuard heap = new HeapGuard(realms, departures, onFull);
    AwakeClock clock = new AwakeClock(System::nanoTime, LONGEST_TICK);
    while (true) {
      Uninterruptibles.sleepUninterruptibly(TICK);
      try {
        Duration passed = clock.tick();
        realms.forEach(realm -> realm.enforceBusyLimit(passed));
        departures.tick();
        heap.check();
      } catch (OutOfMemoryError alreadyFull) {
        // The script that caused it gets the same error, and the next round finds room again.
      }
    }
  }
}
