package dev.pluginhost.serve.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DemandTest {
  private static final Path JAR = Path.of("old.jar");

  private final FakeScheduler clock = new FakeScheduler();
  private final Lifecycle lifecycle = new Lifecycle();
  private final Demand demand = new Demand(clock, lifecycle, Settings.DEFAULTS);

  @Test
  void theHostEndsTenMinutesAfterItsLastUser() {
    demand.follow(JAR);
    Runnable user = demand.admit(false).orElseThrow();
    clock.advance(Duration.ofDays(1));
    user.run();
    clock.advance(Duration.ofMinutes(10).minusMillis(1));
    demand.admit(true).orElseThrow().run();

    clock.advance(Duration.ofMinutes(10));

    assertEnded();
  }

  @Test
  void aHostThatNobodyEverUsesEndsToo() {
    demand.follow(JAR);
    clock.advance(Duration.ofMinutes(10));
    assertEnded();
  }

  @Test
  void aHostThatWasStartedByHandStays() {
    demand.admit(true).orElseThrow().run();
    assertThat(demand.replaceBy("new.jar").path("ending").asBoolean()).isFalse();
    clock.advance(Duration.ofDays(1));
    assertThat(demand.admit(true)).isPresent();
  }

  @Test
  void zeroSwitchesTheIdleExitOff() {
    new Demand(clock, lifecycle, Settings.DEFAULTS.with(Setting.HOST_IDLE_EXIT, Duration.ZERO))
        .follow(JAR);
    assertThat(clock.pendingTimers()).isZero();
  }

  @Test
  void aReplacedHostWaitsForCallsButNotForStreams() {
    demand.follow(JAR);
    assertThat(demand.admit(false)).isPresent();
    Runnable call = demand.admit(true).orElseThrow();

    assertThat(demand.replaceBy("new.jar").path("ending").asBoolean()).isTrue();
    demand.admit(true).orElseThrow().run();
    call.run();

    assertEnded();
  }

  @Test
  void installingTheSameBuildAgainReplacesNothing() {
    demand.follow(JAR);
    demand.replaceBy(JAR.toString());
    demand.admit(true).orElseThrow().run();
    assertThat(demand.admit(true)).isPresent();
  }

  private void assertEnded() {
    assertThat(demand.admit(true)).isEmpty();
    Wait.get(CompletableFuture.runAsync(lifecycle::awaitStopRequest));
  }
}
