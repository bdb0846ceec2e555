package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.protocol.message.ListKind;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Decides when the lists of one connection are read again. Confined to the supervisor's queue. */
final class ListKeeper {
  private static final Duration STAYS_FRESH = Duration.ofSeconds(10);

  private final Scheduler clock;
  private final Function<ListKind, ListRefresher> newRefresher;
  private final Duration firstRead;
  private final Map<ListKind, ListRefresher> refreshers = new EnumMap<>(ListKind.class);
  private final Map<ListKind, Duration> lastRead = new EnumMap<>(ListKind.class);

  ListKeeper(Scheduler clock, Function<ListKind, ListRefresher> newRefresher) {
    this.clock = clock;
    this.newRefresher = newRefresher;
    firstRead = clock.elapsed();
  }

  void refresh(Set<ListKind> kinds) {
    for (ListKind kind : kinds) {
      lastRead.put(kind, clock.elapsed());
      refreshers.computeIfAbsent(kind, newRefresher).refresh();
    }
  }

  void refreshIfOld(ListKind kind) {
    if (clock.elapsed().minus(lastRead.getOrDefault(kind, firstRead)).compareTo(STAYS_FRESH) >= 0) {
      refresh(Set.of(kind));
    }
  }

  void stop() {
    refreshers.values().forEach(ListRefresher::stop);
  }
}
