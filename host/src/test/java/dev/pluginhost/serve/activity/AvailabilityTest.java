package dev.pluginhost.serve.activity;

import static dev.pluginhost.upstream.supervisor.ServerState.CONNECTED;
import static dev.pluginhost.upstream.supervisor.ServerState.DEGRADED;
import static dev.pluginhost.upstream.supervisor.ServerState.DISABLED;
import static dev.pluginhost.upstream.supervisor.ServerState.NEEDS_AUTH;
import static dev.pluginhost.upstream.supervisor.ServerState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.upstream.supervisor.ServerState;
import org.junit.jupiter.api.Test;

class AvailabilityTest {
  private final FakeScheduler clock = new FakeScheduler();
  private final Availability availability = new Availability();

  @Test
  void aRecoveryLastsFromTheDropToTheNextConnection() {
    spendASecondIn(0, CONNECTED, DEGRADED, DEGRADED, NEEDS_AUTH);
    spendASecondIn(1, CONNECTED);

    assertThat(availability.changes())
        .extracting(Availability.Change::state)
        .containsExactly(CONNECTED, DEGRADED, NEEDS_AUTH, CONNECTED);
    assertThat(availability.recoveries().count()).isOne();
    assertThat(availability.recoveries().sumSeconds()).isEqualTo(3);
  }

  @Test
  void neitherALateStartNorBeingSwitchedBackOnIsARecovery() {
    spendASecondIn(0, PENDING, DEGRADED, CONNECTED, DEGRADED, DISABLED, PENDING, CONNECTED);

    assertThat(availability.recoveries().count()).isZero();
  }

  @Test
  void anOutageThatNoViewShowedIsStillRecorded() {
    spendASecondIn(0, CONNECTED);
    spendASecondIn(1, CONNECTED, CONNECTED);

    assertThat(availability.changes())
        .extracting(Availability.Change::state)
        .containsExactly(CONNECTED, DEGRADED, CONNECTED);
    assertThat(availability.recoveries().count()).isOne();
  }

  @Test
  void aServerThatFlapsAllNightKeepsOnlyItsLatestChanges() {
    for (int restarts = 0; restarts < 1000; restarts++) {
      spendASecondIn(restarts, CONNECTED, DEGRADED);
    }

    assertThat(availability.copy().changes()).hasSize(Availability.CHANGES);
    assertThat(availability.copy().recoveries().count()).isEqualTo(999);
  }

  private void spendASecondIn(int restarts, ServerState... states) {
    for (ServerState state : states) {
      availability.note(state, restarts, clock.now(), clock.elapsed());
      clock.advanceMillis(1000);
    }
  }
}
