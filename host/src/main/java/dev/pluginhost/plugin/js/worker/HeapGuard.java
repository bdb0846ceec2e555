package dev.pluginhost.plugin.js.worker;

import static java.util.Objects.requireNonNull;

import dev.pluginhost.runtime.heap.HeapCensus;
import dev.pluginhost.runtime.heap.HeapProbe;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Ends the realm that is measured to hold most of a heap that is nearly full, and no other. */
final class HeapGuard {
  private static final double NEARLY_FULL = 0.7;
  private static final double FULL = 0.9;

  /** How much a heap for which nobody was to blame must grow before it is measured again. */
  private static final double STEP = 0.05;

  /** The part of what is in use that realms must hold. The rest may be the engine's. */
  private static final double SIGNIFICANT = 0.25;

  private final MemoryPoolMXBean oldGeneration =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
          .max(Comparator.comparingLong(pool -> pool.getUsage().getMax()))
          .orElseThrow();
  private final long capacity = oldGeneration.getUsage().getMax();
  private final Collection<PluginRealm> realms;
  private final Departures departures;
  private final Runnable onFull;
  private double limit = NEARLY_FULL;

  /**
   * @param realms a live view
   * @param onFull told when the heap is full, and ending a realm would be a guess
   */
  HeapGuard(Collection<PluginRealm> realms, Departures departures, Runnable onFull) {
    this.realms = realms;
    this.departures = departures;
    this.onFull = onFull;
  }

  void check() {
    double filled = filled();
    if (filled <= limit) {
      limit = filled <= NEARLY_FULL ? NEARLY_FULL : limit;
      return;
    }
    Map<HeapProbe, PluginRealm> living = living();
    // Halted first, or the culprit would use up the rest while it is being looked for.
    try (HeapCensus census = new HeapCensus(living.keySet())) {
      departures.awaitAllBut(living.values());
      if (staysAboveLimit() && (!departures.awaitRelease() || staysAboveLimit())) {
        endLargest(census, living);
      }
    }
  }

  private Map<HeapProbe, PluginRealm> living() {
    Map<HeapProbe, PluginRealm> living = new HashMap<>();
    for (PluginRealm realm : realms) {
      if (!realm.hasEnded()) {
        realm.heapProbe().ifPresent(probe -> living.put(probe, realm));
      }
    }
    return living;
  }

  private void endLargest(HeapCensus census, Map<HeapProbe, PluginRealm> living) {
    double filled = filled();
    long used = (long) (filled * capacity);
    Optional<HeapCensus.Holder> largest =
        census.largestHolder((long) (SIGNIFICANT * used), (capacity - used) / 3);
    if (largest.isPresent()) {
      requireNonNull(living.get(largest.get().probe()))
          .end(
              ("the heap that plugins share was nearly full (pluginHost.pluginHeapMegabytes), and"
                      + " it held more than any other: at least %d MB")
                  .formatted(largest.get().bytes() >> 20));
    } else if (filled >= FULL) {
      onFull.run();
    } else {
      limit = Math.min(FULL, filled + STEP);
    }
  }

  private boolean staysAboveLimit() {
    System.gc();
    return filled() > limit;
  }

  private double filled() {
    return (double) oldGeneration.getUsage().getUsed() / capacity;
  }
}
