package dev.pluginhost.plugin.js.worker;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Says when a script has held its thread for too long. It counts only the time that the watchdog
 * has seen pass, so a pause of the machine or of the worker is nobody's computing.
 */
final class BusyMeter {
  private final Duration limit;
  private Duration computed = Duration.ZERO;

  /** Since a call was given up, if the script has not yielded since. */
  private final AtomicReference<@Nullable Duration> blocked = new AtomicReference<>();

  BusyMeter(Duration limit) {
    this.limit = limit;
  }

  /** Returns false if an earlier call is still waiting for the script to yield. */
  boolean onAbandoned() {
    return blocked.compareAndSet(null, Duration.ZERO);
  }

  void onYield() {
    blocked.set(null);
  }

  /**
   * For the watchdog's thread only.
   *
   * @param passed the time since the last tick, less any pause
   * @param busyFor how long the current task has run by the system's clock; zero while it waits
   * @return why the script has to end
   */
  Optional<String> tick(Duration passed, Duration busyFor) {
    if (!busyFor.isZero()) {
      computed = Comparators.min(busyFor, computed.plus(passed));
    }
    Duration blockedFor = blocked.updateAndGet(time -> time == null ? null : time.plus(passed));
    if (computed.compareTo(limit) > 0) {
      return Optional.of(
          "it computed for over %d ms without yielding (pluginHost.pluginBusyLimit)"
              .formatted(limit.toMillis()));
    }
    return blockedFor != null && blockedFor.compareTo(limit) > 0
        ? Optional.of("it was still blocked " + limit.toMillis() + " ms after a call was given up")
        : Optional.empty();
  }
}
