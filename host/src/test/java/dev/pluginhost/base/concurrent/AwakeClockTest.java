package dev.pluginhost.base.concurrent;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.Wait;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class AwakeClockTest {
  @Test
  void onlyTheStartOfAPauseCounts() {
    AtomicLong system = new AtomicLong(-5);
    AwakeClock clock = new AwakeClock(system::get, ofSeconds(1));

    system.addAndGet(ofMillis(400).toNanos());
    assertThat(clock.tick()).isEqualTo(ofMillis(400));

    system.addAndGet(ofHours(8).toNanos());
    assertThat(Duration.ofNanos(clock.nanos())).isEqualTo(ofMillis(1400));
    assertThat(clock.tick()).isEqualTo(ofSeconds(1));

    system.addAndGet(ofMillis(100).toNanos());
    assertThat(Duration.ofNanos(clock.nanos())).isEqualTo(ofMillis(1500));
  }

  @Test
  void aTimerThatFallsDueInAPauseWaitsForTheRestOfItsTime() {
    // To this clock, every wait of the timers' thread is a pause.
    AwakeClock clock = new AwakeClock(System::nanoTime, ofMillis(5));
    try (SystemScheduler scheduler = new SystemScheduler(Thread::new, clock)) {
      CompletableFuture<Duration> firedAt = new CompletableFuture<>();

      scheduler.schedule(ofMillis(40), () -> firedAt.complete(scheduler.elapsed()));

      assertThat(Wait.get(firedAt)).isGreaterThanOrEqualTo(ofMillis(40));
    }
  }
}
