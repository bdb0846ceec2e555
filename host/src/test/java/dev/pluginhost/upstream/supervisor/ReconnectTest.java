package dev.pluginhost.upstream.supervisor;

import static dev.pluginhost.upstream.supervisor.Rig.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.testing.FakeScheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconnectTest {
  private final Rig rig = new Rig();
  private final ScriptedServer far = rig.far;
  private final FakeScheduler clock = rig.clock;

  @Test
  void backOffDoublesToTenSecondsAndInALongOutageToTwoMinutes() {
    far.unreachable = true;
    rig.start(Settings.DEFAULTS);

    for (long bound : new long[] {250, 500, 1000, 2000, 4000, 8000, 10_000, 10_000}) {
      assertThat(retry()).isBetween(bound * 8 / 10, bound);
    }
    clock.advance(Duration.ofHours(1));
    retry();
    assertThat(retry()).isBetween(96_000L, 120_000L);
    assertThat(rig.state()).isEqualTo(ServerState.DEGRADED);
  }

  @Test
  void onlyALastingConnectionResetsTheBackOff() {
    rig.start(Settings.DEFAULTS);
    far.last().drop();
    retry();
    clock.advanceMillis(9_999);
    far.last().drop();
    assertThat(retry()).isGreaterThan(250);

    clock.advanceMillis(10_000);
    far.last().drop();
    assertThat(retry()).isLessThanOrEqualTo(250);
  }

  @Test
  void aCallReconnectsAtOnceWhateverTheBackOffSays() {
    far.unreachable = true;
    rig.start(Settings.DEFAULTS);
    clock.advance(Duration.ofHours(1));
    retry();
    clock.advanceMillis(250);
    far.unreachable = false;

    assertThat(text(rig.call("x"))).isEqualTo("ran x");
  }

  @Test
  void aCallIsNotFailedByAnOlderAttemptAndTheNextOneKeepsItsDistance() {
    far.answers.remove("initialize");
    rig.start(Settings.DEFAULTS);
    CompletableFuture<Reply> call = rig.call("x");

    far.last().drop();
    clock.advanceMillis(249);
    assertThat(call).isNotDone();
    assertThat(far.wires).hasSize(1);

    clock.advanceMillis(1);
    far.last().listener.onDiagnostic("\u001b[31mno licence\u001b[0m for hunter22");
    rig.secrets.add("hunter22");
    far.last().drop();
    assertThat(text(call))
        .contains(
            "\"a\"", "wire 1 dropped", "did not run", "next retry is in", "no licence for ***");
  }

  @Test
  void aCallReplacesARemoteAttemptThatHangsButOnlyOnce() {
    far.answers.remove("initialize");
    rig.start(Settings.DEFAULTS);
    clock.advanceMillis(4_999);
    CompletableFuture<Reply> early = rig.call("early");
    assertThat(far.wires).hasSize(1);

    clock.advanceMillis(1);
    CompletableFuture<Reply> late = rig.call("late");
    clock.advanceMillis(8_000);
    CompletableFuture<Reply> later = rig.call("later");
    assertThat(far.wires).extracting(wire -> wire.closed).containsExactly(true, false);

    far.last().answerAll();
    assertThat(Stream.of(early, late, later).map(Rig::text))
        .containsExactly("ran early", "ran late", "ran later");
  }

  @Test
  void aCallThatWasNotSentIsSentOnceMoreAndNoMore() {
    far.callVerdict = new SendOutcome.NotSent("session lost");
    rig.start(Settings.DEFAULTS);

    assertThat(text(rig.call("x"))).contains("session lost", "did not run");
    assertThat(far.wires).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"initialize, the handshake", "tools/list, tools/list"})
  void anAttemptThatStallsIsTornDownAtItsDeadline(String method, String what) {
    far.answers.remove(method);
    rig.start(Settings.DEFAULTS);

    clock.advanceMillis(29_999);
    assertThat(rig.state()).isEqualTo(ServerState.PENDING);
    clock.advanceMillis(1);
    assertThat(rig.status().failure().orElseThrow().cause())
        .isEqualTo(what + " did not finish within 30 s");
    assertThat(far.open()).isEmpty();
  }

  @Test
  void eightStartAtOnceAndOneThatHangsGivesUpItsPlace() {
    far.answers.remove("initialize");
    List<ManagedServer> servers =
        IntStream.range(0, 20)
            .mapToObj(i -> rig.supervisors.manage("s" + i, Path.of(""), () -> {}))
            .toList();
    IntStream.range(0, 20)
        .forEach(i -> servers.get(i).configure(rig.plan("s" + i, "host", Settings.DEFAULTS)));
    assertThat(far.wires).hasSize(8);

    far.wires.get(0).answerAll();
    assertThat(far.wires).hasSize(9);
    assertThat(servers.get(19).awaitConnection()).isNotDone();
    assertThat(far.wires).as("a call skips the queue").hasSize(10);
    clock.advanceMillis(5_000);
    assertThat(far.wires).hasSize(18);
  }

  @Test
  void aTransportThatOpensAfterADisconnectIsClosed() {
    TransportProvider slow =
        new TransportProvider() {
          @Override
          public Set<String> schemes() {
            return far.schemes();
          }

          @Override
          public Transport open(Endpoint endpoint, TransportListener listener) throws IOException {
            rig.server.disconnect().join();
            assertThat(Thread.interrupted()).isTrue();
            return far.open(endpoint, listener);
          }
        };
    rig.heldWork = new ArrayList<>();
    rig.server.configure(
        new ManagedServer.Plan.Run(Rig.launch("a", "host", Settings.DEFAULTS), slow, false, true));
    Runnable opening = rig.heldWork.get(0);
    rig.heldWork = null;

    opening.run();

    assertThat(far.last().closed).isTrue();
    assertThat(far.last().received).isEmpty();
  }

  @Test
  void aDisconnectOutlastsAnEditButNotAFlipOfTheSwitch() {
    rig.start(Settings.DEFAULTS);
    rig.server.disconnect().join();
    rig.server.configure(rig.plan("a", "second", Settings.DEFAULTS));
    assertThat(text(rig.call("x"))).contains("disabled");

    rig.server.configure(
        new ManagedServer.Plan.Hold(ServerState.FAILED, Optional.of("typo"), false));
    rig.server.configure(rig.plan("a", "second", Settings.DEFAULTS));
    assertThat(rig.state()).isEqualTo(ServerState.CONNECTED);
  }

  @Test
  void aCallInFlightFinishesOnTheOldConnectionAfterAnEdit() {
    rig.start(Settings.DEFAULTS);
    far.answers.remove("tools/call");
    CompletableFuture<Reply> call = rig.call("x");

    rig.server.configure(rig.plan("a", "second", Settings.DEFAULTS));
    assertThat(far.open()).hasSize(2);
    far.wires.get(0).answerAll();

    assertThat(text(call)).isEqualTo("ran x");
    assertThat(far.open()).containsExactly(far.last());
  }

  @Test
  void scopesWithEqualEntriesShareAConnectionUntilTheLastLetsGo() {
    rig.start(Settings.DEFAULTS);
    ManagedServer other = rig.supervisors.manage("a", Path.of(""), () -> {});
    other.configure(rig.plan("a", "first", Settings.DEFAULTS));

    rig.server.disconnect().join();
    assertThat(other.snapshot().status().state()).isEqualTo(ServerState.CONNECTED);
    assertThat(far.open()).isEqualTo(far.wires).hasSize(1);
    other.remove();
    assertThat(far.open()).isEmpty();
  }

  @Test
  void aFailedRefreshKeepsTheListAndIsRetried() {
    rig.start(Settings.DEFAULTS);
    far.answers.remove("tools/list");
    far.last().tools.add("four");
    far.last().say(JsonRpc.notification("notifications/tools/list_changed"));
    far.last().reject(far.last().unanswered.get(0));
    assertThat(rig.state()).isEqualTo(ServerState.CONNECTED);
    assertThat(rig.status().listing().orElseThrow().lists().get(ListKind.TOOLS)).hasSize(3);

    far.answers.add("tools/list");
    clock.advanceMillis(250);
    assertThat(rig.status().listing().orElseThrow().lists().get(ListKind.TOOLS)).hasSize(4);
  }

  @Test
  void aLazyServerStartsOnACallAndItsIdlePeriodBeginsWhenTheLastCallEnds() {
    rig.start(
        Settings.DEFAULTS
            .with(Setting.LAZY, BooleanNode.TRUE)
            .with(Setting.IDLE_STOP, Duration.ofSeconds(1)));
    assertThat(rig.state()).isEqualTo(ServerState.IDLE);
    assertThat(far.wires).isEmpty();

    assertThat(text(rig.call("x"))).isEqualTo("ran x");
    clock.advanceMillis(800);
    far.answers.remove("tools/call");
    CompletableFuture<Reply> slow = rig.call("slow");
    clock.advanceMillis(5_000);
    far.last().answerAll();
    clock.advanceMillis(999);
    assertThat(text(slow)).isEqualTo("ran slow");
    assertThat(rig.state()).isEqualTo(ServerState.CONNECTED);

    clock.advanceMillis(1);
    assertThat(rig.state()).isEqualTo(ServerState.IDLE);
    assertThat(far.open()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"never, true, 1", "idempotent, false, 1", "idempotent, true, 2"})
  void aCutOffCallIsSentOnceMoreOnlyIfBothTheSettingAndTheToolAllowIt(
      String replay, boolean idempotent, int runs) {
    far.answers.remove("tools/call");
    rig.start(Settings.DEFAULTS.with(Setting.REPLAY, TextNode.valueOf(replay)));
    CompletableFuture<Reply> call = rig.call("x", idempotent);

    far.last().drop();
    far.last().drop();

    assertThat(text(call)).contains("may have run");
    assertThat(far.runsOf("x")).isEqualTo(runs);
  }

  @Test
  void aCallPastTheLimitIsRefusedAlone() {
    far.answers.remove("tools/call");
    rig.start(Settings.DEFAULTS.with(Setting.MAX_CALLS, LongNode.valueOf(1)));
    CompletableFuture<Reply> first = rig.call("first");

    assertThat(text(rig.call("second"))).contains("limit of 1 open calls", "did not run");
    far.last().answerAll();
    assertThat(text(first)).isEqualTo("ran first");
  }

  @Test
  void retryAfterHoldsBackTheTimerButNotACall() {
    rig.start(Settings.DEFAULTS);
    far.last().listener.onClosed(CloseReason.busy("HTTP 429", Duration.ofMinutes(1)));

    clock.advanceMillis(59_999);
    assertThat(far.wires).hasSize(1);
    assertThat(text(rig.call("x"))).isEqualTo("ran x");
  }

  /** Steps to one tick before the announced retry and then onto it, and returns the delay. */
  private long retry() {
    long delay = Duration.between(clock.now(), rig.status().nextRetry().orElseThrow()).toMillis();
    int attempts = far.wires.size();
    clock.advanceMillis(delay - 1);
    assertThat(far.wires).hasSize(attempts);
    clock.advanceMillis(1);
    assertThat(far.wires).hasSize(attempts + 1);
    return delay;
  }
}
