package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;

/**
 * Notices that the machine has slept: far more of the day passes between two ticks than was
 * planned.
 */
final class WakeDetector implements AutoCloseable {
  private static final Logger log = MaskedLogger.of(WakeDetector.class);
  private static final Duration TICK = Duration.ofSeconds(2);
  private static final Duration SLEEP = Duration.ofSeconds(10);

  private final Scheduler scheduler;
  private final Runnable onWake;
  private final SerialQueue queue = new SerialQueue();
  private final Timer timer;

  WakeDetector(Scheduler scheduler, Runnable onWake) {
    this.scheduler = scheduler;
    this.onWake = onWake;
    this.timer = new Timer(queue, scheduler);
    queue.execute(this::tick);
  }

  private void tick() {
    Instant before = scheduler.now();
    timer.set(
        TICK,
        () -> {
          Duration gap = Duration.between(before, scheduler.now());
          tick();
          if (gap.compareTo(SLEEP) > 0) {
            log.info("The machine seems to have slept for {}; checking every server", Text.of(gap));
            onWake.run();
          }
        });
  }

  @Override
  public void close() {
    queue.execute(timer::cancel);
  }
}
