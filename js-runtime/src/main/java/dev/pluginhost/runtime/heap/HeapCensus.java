package dev.pluginhost.runtime.heap;

import static java.util.Comparator.comparingLong;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/**
 * Halts realms until it is closed, and finds the one that holds most by following their references.
 * Garbage counts for nothing. Objects of the JDK are followed only in packages that are open.
 */
public final class HeapCensus implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);
  private static final long POLLS_FOR_A_HALT = Duration.ofSeconds(2).dividedBy(POLL);
  private static final Comparator<Walk> BY_SIZE = comparingLong(Walk::bytes);

  /** A realm, and what it holds at least. */
  public record Holder(HeapProbe probe, long bytes) {}

  private final List<HeapProbe> probes;
  private final Map<HeapProbe, List<Object>> stacks = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  /** Does not wait for the realms to halt. */
  public HeapCensus(Collection<HeapProbe> probes) {
    this.probes = List.copyOf(probes);
    for (HeapProbe probe : probes) {
      probe.runWithinTask(() -> halt(probe));
      probe.runBetweenTasks(() -> halt(probe));
    }
  }

  /**
   * Measures, which takes seconds where a realm holds millions of objects.
   *
   * @param significant the bytes that the realms must be seen to hold together, for any of them to
   *     be named
   * @param scratch the bytes that the census may use
   */
  public Optional<Holder> largestHolder(long significant, long scratch) {
    awaitHalts();
    SeenObjects seen = new SeenObjects(scratch);
    Map<Walk, HeapProbe> walks = new HashMap<>();
    for (HeapProbe probe : probes) {
      List<Object> roots = new ArrayList<>(probe.roots());
      roots.addAll(stacks.getOrDefault(probe, List.of()));
      walks.put(new Walk(roots, seen), probe);
    }
    race(walks.keySet(), significant);
    return walks.entrySet().stream()
        .max(Map.Entry.comparingByKey(BY_SIZE))
        .filter(largest -> total(walks.keySet()) >= significant)
        .map(largest -> new Holder(largest.getValue(), largest.getKey().bytes()));
  }

  /** Whoever is behind goes next, so the largest need not be walked to its end. */
  private static void race(Collection<Walk> walks, long significant) {
    List<Walk> unfinished = new ArrayList<>(walks);
    while (!unfinished.isEmpty()) {
      Walk next = Collections.min(unfinished, BY_SIZE);
      if (unfinished.size() == 1
          && next.equals(Collections.max(walks, BY_SIZE))
          && total(walks) >= significant) {
        return;
      }
      next.step();
      unfinished.removeIf(Walk::isDone);
    }
  }

  private static long total(Collection<Walk> walks) {
    return walks.stream().mapToLong(Walk::bytes).sum();
  }

  /** A realm that is blocked in Java does not halt, and is measured without its stack. */
  private void awaitHalts() {
    for (long poll = 0; poll < POLLS_FOR_A_HALT; poll++) {
      List<HeapProbe> running =
          probes.stream().filter(it -> it.isComputing() && !stacks.containsKey(it)).toList();
      if (running.isEmpty()) {
        return;
      }
      // Its task may have begun after it was last asked.
      running.forEach(probe -> probe.runWithinTask(() -> halt(probe)));
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  private void halt(HeapProbe probe) {
    if (closed.getCount() > 0) {
      stacks.put(probe, StackRoots.ofThisThread());
      Uninterruptibles.awaitUninterruptibly(closed);
      stacks.remove(probe);
    }
  }

  @Override
  public void close() {
    closed.countDown();
  }
}
