package dev.pluginhost.project;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stopwatch for the time that one call spends in hooks. */
final class HookTime {
  private final Supplier<Duration> clock;
  private Duration earlier = Duration.ZERO;
  private @Nullable Duration started;

  HookTime(Supplier<Duration> clock) {
    this.clock = clock;
  }

  synchronized void start() {
    started = clock.get();
  }

  synchronized void stop() {
    earlier = total();
    started = null;
  }

  /** It may still be running, if the call was cancelled in a hook. */
  synchronized Duration total() {
    return started == null ? earlier : earlier.plus(clock.get().minus(started));
  }
}
