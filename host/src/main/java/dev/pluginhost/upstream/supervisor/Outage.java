package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.concurrent.Backoff;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** Paces a server's retries as its settings say. The cap grows once it has failed for long. */
final class Outage {
  private final Settings settings;
  private final Scheduler scheduler;
  private final Backoff backoff;
  private Duration began = Duration.ZERO;

  Outage(Settings settings, Scheduler scheduler, RandomGenerator random) {
    this.settings = settings;
    this.scheduler = scheduler;
    backoff =
        new Backoff(settings.duration(Setting.BACKOFF_INITIAL), this::cap, random::nextDouble);
  }

  Duration nextDelay() {
    if (backoff.isReset()) {
      began = scheduler.elapsed();
    }
    return backoff.next();
  }

  void end() {
    backoff.reset();
  }

  private Duration cap() {
    boolean isLong =
        scheduler.elapsed().minus(began).compareTo(settings.duration(Setting.LONG_OUTAGE)) >= 0;
    return settings.duration(isLong ? Setting.LONG_OUTAGE_BACKOFF_MAX : Setting.BACKOFF_MAX);
  }
}
