package dev.pluginhost.plugin.js.pool;

import dev.pluginhost.base.concurrent.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Says which plugins share a worker. Nothing tells who killed one, so each death parts the suspects
 * from the rest, or halves them. That adds one worker at most, and leaves a culprit on its own
 * after a few deaths.
 */
final class Placement {
  /** How long a death is held against a plugin, unless there is proof. */
  static final Duration PROBATION = Duration.ofDays(1);

  /** The plugins that run in one worker. */
  record Group(int number, boolean solitary) {
    static final Group COMMON = new Group(0, false);

    /** Of a worker that ends with its one realm. */
    static final Group SINGLE_RUN = new Group(-1, true);
  }

  private record Place(Group group, Duration since, boolean proven) {}

  private final Scheduler clock;
  private final Map<String, Place> places = new HashMap<>();
  private final Map<Group, Duration> lastDeaths = new HashMap<>();
  private int lastGroup;

  Placement(Scheduler clock) {
    this.clock = clock;
  }

  /** Where the plugin's next run belongs. */
  synchronized Group groupOf(String plugin) {
    places.values().removeIf(place -> !place.proven() && !isRecent(place.since()));
    Place place = places.get(plugin);
    return place == null ? Group.COMMON : place.group();
  }

  /** Gives a plugin a worker of its own for good. */
  synchronized void convict(String plugin) {
    Group group = groupOf(plugin);
    places.put(plugin, new Place(group.solitary() ? group : newGroup(true), clock.elapsed(), true));
  }

  /**
   * @param tenants the plugins that were in the worker
   * @param working those of them that were loading or had a call to answer
   */
  synchronized void onDeath(Group group, Set<String> tenants, Set<String> working) {
    lastDeaths.values().removeIf(death -> !isRecent(death));
    boolean again = lastDeaths.put(group, clock.elapsed()) != null;
    if (group.solitary()) {
      tenants.forEach(this::convict);
      return;
    }
    // A timer can kill a worker too, but one death of an idle worker is likelier to be an accident.
    List<String> suspects =
        (working.isEmpty() && again ? tenants : working).stream().sorted().toList();
    boolean halve = suspects.size() > 1 && suspects.size() == tenants.size();
    List<String> leaving = halve ? suspects.subList(0, suspects.size() / 2) : suspects;
    Place place = new Place(newGroup(leaving.size() == 1), clock.elapsed(), false);
    leaving.forEach(plugin -> places.merge(plugin, place, (old, it) -> old.proven() ? old : it));
    lastDeaths.put(place.group(), clock.elapsed());
  }

  private Group newGroup(boolean solitary) {
    return new Group(++lastGroup, solitary);
  }

  private boolean isRecent(Duration moment) {
    return clock.elapsed().minus(moment).compareTo(PROBATION) < 0;
  }
}
