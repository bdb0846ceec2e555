package dev.pluginhost.upstream.supervisor;

import static dev.pluginhost.upstream.supervisor.Rig.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.testing.FakeScheduler;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthTest {
  private final Rig rig = new Rig();
  private final ScriptedServer far = rig.far;
  private final FakeScheduler clock = rig.clock;

  @Test
  void anIdleConnectionIsProbedAndAnErrorProvesLife() {
    start(3_600_000);
    clock.advanceMillis(29_999);
    assertThat(far.last().count("ping")).isZero();
    clock.advanceMillis(1);

    far.last().reject(far.last().unanswered.get(0));
    clock.advanceMillis(29_999);
    assertThat(far.wires).hasSize(1);
    assertThat(far.last().count("ping")).isOne();
  }

  @Test
  void aServerThatIgnoresPingButListsIsAlive() {
    start(3_600_000);
    far.answers.add("tools/list");

    clock.advance(Duration.ofMinutes(10));
    assertThat(far.wires).hasSize(1);
  }

  @Test
  void aSilentIdleConnectionIsDropped() {
    start(3_600_000);

    clock.advanceMillis(34_999);
    assertThat(rig.state()).isEqualTo(ServerState.CONNECTED);
    clock.advanceMillis(1);
    assertThat(rig.status().failure().orElseThrow().cause()).contains("health check");
    assertThat(far.open()).isEmpty();
  }

  @Test
  void aBusyServerIsNeverKilled() {
    start(3_600_000);
    CompletableFuture<Reply> call = rig.call("long");

    clock.advance(Duration.ofMinutes(59));
    far.last().answerAll();

    assertThat(text(call)).isEqualTo("ran long");
    assertThat(far.wires).hasSize(1);
  }

  @Test
  void afterACallExpiresNewOnesAreHeldAndGoToTheReplacement() {
    start(10_000);
    CompletableFuture<Reply> expired = rig.call("expired");
    clock.advanceMillis(10_000);
    assertThat(text(expired)).contains("timed out after 10 s", "may have run");
    assertThat(far.last().count("notifications/cancelled")).isOne();

    CompletableFuture<Reply> held = rig.call("held");
    clock.advanceMillis(4_999);
    assertThat(far.runsOf("held")).isZero();
    clock.advanceMillis(1);
    far.last().answerAll();

    assertThat(text(held)).isEqualTo("ran held");
    assertThat(far.wires.get(0).count("tools/call")).isOne();
  }

  @Test
  void heldCallsGoOutWhenTheProbeIsAnswered() {
    start(10_000);
    CompletableFuture<Reply> expired = rig.call("expired");
    clock.advanceMillis(10_000);
    CompletableFuture<Reply> held = rig.call("held");

    far.last().answerAll();

    assertThat(text(expired)).contains("timed out");
    assertThat(text(held)).isEqualTo("ran held");
    assertThat(far.wires).hasSize(1);
  }

  @Test
  void onlyCallsFromBeforeTheProbeProtectASilentServer() {
    start(60_000);
    CompletableFuture<Reply> before = rig.call("before");
    clock.advanceMillis(31_000);
    CompletableFuture<Reply> after = rig.call("after");

    clock.advanceMillis(28_999);
    assertThat(rig.state()).isEqualTo(ServerState.CONNECTED);
    clock.advanceMillis(1);

    assertThat(text(before)).contains("timed out");
    assertThat(text(after)).contains("health check", "may have run");
  }

  @Test
  void progressRestartsTheDeadlineUpToTheCap() {
    rig.start(
        Settings.DEFAULTS
            .with(Setting.EXECUTION_TIMEOUT, Duration.ofSeconds(1))
            .with(Setting.EXECUTION_CAP, Duration.ofSeconds(10)));
    far.answers.clear();
    CompletableFuture<Reply> call = rig.call("long");
    JsonNode token = far.last().unanswered.get(0).at("/params/_meta/progressToken");

    for (int i = 0; i < 11; i++) {
      clock.advanceMillis(909);
      far.last()
          .say(
              JsonRpc.notification(
                  "notifications/progress", Json.object().set("progressToken", token)));
    }
    assertThat(call).isNotDone();
    clock.advanceMillis(1);
    assertThat(text(call)).contains("timed out after 10 s");
  }

  @Test
  void wakingFromSleepProbesAConnectionAndRetriesADegradedServer() {
    start(3_600_000);
    clock.sleepMachine(Duration.ofHours(8));
    clock.advanceMillis(2_000);
    assertThat(far.last().count("ping")).isOne();

    far.unreachable = true;
    clock.advance(Duration.ofHours(1));
    clock.advance(Duration.between(clock.now(), rig.status().nextRetry().orElseThrow()));
    far.unreachable = false;
    far.answers.add("tools/list");
    clock.sleepMachine(Duration.ofHours(8));
    clock.advanceMillis(2_000);
    assertThat(rig.state()).isEqualTo(ServerState.CONNECTED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NaN", "deep"})
  void anAnswerThatCannotBeReadFailsItsCallAlone(String flaw) {
    start(3_600_000);
    CompletableFuture<Reply> call = rig.call("x");
    String value = flaw.equals("deep") ? "[".repeat(5_000) + "]".repeat(5_000) : flaw;

    far.last()
        .listener
        .onMessage(
            ("{\"result\":{\"a\":"
                    + value
                    + "},\"id\":"
                    + far.last().unanswered.get(0).path("id")
                    + "}")
                .getBytes(UTF_8));

    assertThat(text(call)).contains("not readable JSON", "may have run");
    assertThat(rig.state()).isEqualTo(ServerState.CONNECTED);
  }

  /** Connects, and from then on answers nothing but handshakes. */
  private void start(long callMillis) {
    rig.start(Settings.DEFAULTS.with(Setting.EXECUTION_TIMEOUT, Duration.ofMillis(callMillis)));
    far.answers.retainAll(Set.of("initialize"));
  }

  @Test
  void anAnsweredProbeIsNotCancelled() {
    start(3_600_000);
    clock.advanceMillis(30_000);

    far.last().answerAll();

    assertThat(far.last().count("ping")).isOne();
    assertThat(far.last().count("notifications/cancelled")).isZero();
  }

  @Test
  void refusedCallsDoNotSpareAServerItsProbe() {
    start(3_600_000);
    far.last().verdict = new SendOutcome.Refused("who are you");

    for (int second = 0; second < 35; second++) {
      assertThat(text(rig.call("x"))).contains("who are you");
      clock.advanceMillis(1_000);
    }

    assertThat(far.wires.get(0).closed).isTrue();
  }

  @Test
  void aServerThatAnnouncesNoChangesIsListedAgainWhenAnAgentAsksButNotTooOften() {
    rig.start(Settings.DEFAULTS);
    far.last().tools.add("four");
    clock.advanceMillis(10_000);

    rig.server.onListWanted(ListKind.TOOLS);
    clock.advanceMillis(9_999);
    rig.server.onListWanted(ListKind.TOOLS);

    assertThat(rig.status().listing().orElseThrow().lists().get(ListKind.TOOLS)).hasSize(4);
    assertThat(far.last().count("tools/list")).isEqualTo(2);
  }
}
