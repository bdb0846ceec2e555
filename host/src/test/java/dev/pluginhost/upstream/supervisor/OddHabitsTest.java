package dev.pluginhost.upstream.supervisor;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.testing.RecordedLog;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.connection.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the host concludes from a server's failures, and what it does not. */
class OddHabitsTest {
  @RegisterExtension final World world = new World();
  private final Rig rig = new Rig();
  private final ScriptedServer far = rig.far;

  @Test
  void aServerThatIgnoresTheHandshakeIsGreetedWithAndWithoutModesInTurn() {
    far.answers.remove("initialize");
    rig.start(Settings.DEFAULTS);

    rig.clock.advance(Duration.ofSeconds(100));

    assertThat(far.wires)
        .extracting(OddHabitsTest::elicitation)
        .containsExactly("{\"form\":{},\"url\":{}}", "{}", "{\"form\":{},\"url\":{}}", "{}");
  }

  @Test
  void aServerThatOnceTookTheFullGreetingAlwaysGetsIt() {
    rig.start(Settings.DEFAULTS);
    far.answers.remove("initialize");
    far.last().drop();

    rig.clock.advance(Duration.ofSeconds(100));

    assertThat(far.wires)
        .extracting(OddHabitsTest::elicitation)
        .containsOnly(elicitation(far.wires.get(0)));
  }

  @Test
  void aServerThatDiesOfPingsIsProbedByItsList() {
    far.answers.remove("ping");
    rig.start(Settings.DEFAULTS);
    for (int deaths = 0; deaths < 2; deaths++) {
      while (far.last().count("ping") == 0) {
        rig.clock.advanceMillis(500);
      }
      far.last().drop();
      rig.clock.advanceMillis(5_000);
    }

    rig.clock.advance(Duration.ofMinutes(5));

    assertThat(far.wires).hasSize(3);
    assertThat(far.last().count("ping")).isZero();
    assertThat(far.last().count("tools/list")).isGreaterThan(1);
  }

  @Test
  void aServerWithoutSessionsIsToldOfWithTheSettingForIt() {
    far.answers.remove("initialize");
    rig.start(Settings.DEFAULTS);

    far.last().say(JsonRpc.error(IntNode.valueOf(1), JsonRpc.METHOD_NOT_FOUND, "What?"));

    assertThat(rig.status().failure().orElseThrow().cause()).contains("\"protocol\": \"auto\"");
  }

  @Test
  void anErrorUnderAnotherIdEndsTheOnlyCallUnlessItGoesOn() {
    rig.start(Settings.DEFAULTS);
    far.answers.remove("tools/call");
    ScriptedServer.Wire wire = far.last();
    JsonNode stray = JsonRpc.error(NullNode.getInstance(), JsonRpc.PARSE_ERROR, "Parse error");
    CompletableFuture<Reply> call = rig.call("one");
    ObjectNode progress = Json.object().set("progressToken", wire.unanswered.get(0).path("id"));

    wire.say(stray);
    wire.say(JsonRpc.notification("notifications/progress", progress));
    rig.clock.advance(Duration.ofMinutes(2));
    assertThat(call).isNotDone();

    wire.say(stray);
    rig.clock.advance(Duration.ofMinutes(1));
    assertThat(Rig.text(call)).contains("another id", "Parse error", "may have run");
  }

  @ParameterizedTest
  @CsvSource({
    "Unknown field _meta, false",
    "Unknown field city, true",
    "_meta lacks a tenant, true"
  })
  void aServerThatRefusesMetaGetsLaterCallsWithout(String complaint, boolean keepsMeta) {
    rig.start(Settings.DEFAULTS);
    far.answers.remove("tools/call");
    ScriptedServer.Wire wire = far.last();
    CompletableFuture<Reply> first = rig.call("one");

    wire.say(
        JsonRpc.error(wire.unanswered.remove(0).path("id"), JsonRpc.INVALID_PARAMS, complaint));

    assertThat(Rig.text(first)).isEqualTo(complaint);
    assertThat(rig.call("two")).isNotDone();
    assertThat(wire.unanswered.get(0).path("params").has("_meta")).isEqualTo(keepsMeta);
  }

  @Test
  void anErrorUnderAnotherIdOnACallsOwnStreamEndsItSooner() {
    rig.start(Settings.DEFAULTS);
    far.answers.remove("tools/call");
    CompletableFuture<Reply> other = rig.call("other");
    CompletableFuture<Reply> call = rig.call("one");
    ScriptedServer.Wire wire = far.last();

    wire.listener.onMessageDuring(
        wire.lastSent, Json.bytes(JsonRpc.error(TextNode.valueOf("x"), -1, "gave up")));
    rig.clock.advanceMillis(5_000);

    assertThat(Rig.text(call)).contains("gave up", "may have run");
    assertThat(other).isNotDone();
  }

  @Test
  void anErrorUnderAnIdThatWasAnsweredLongAgoEndsTheCallButALateOneDoesNot() {
    rig.start(Settings.DEFAULTS);
    far.answers.remove("tools/call");
    ScriptedServer.Wire wire = far.last();
    CompletableFuture<Reply> cancelled = rig.call("one");
    JsonNode lateId = wire.unanswered.get(0).path("id");
    cancelled.cancel(true);
    rig.clock.advance(Duration.ofMinutes(2));
    CompletableFuture<Reply> call = rig.call("two");

    wire.say(JsonRpc.error(lateId, -1, "cancelled"));
    rig.clock.advance(Duration.ofMinutes(2));
    assertThat(call).isNotDone();

    wire.say(JsonRpc.error(IntNode.valueOf(1), -1, "gave up"));
    rig.clock.advance(Duration.ofMinutes(1));
    assertThat(call).isDone();
    assertThat(Rig.text(call)).contains("gave up", "may have run");
  }

  @Test
  void aRefusedReplayStillMayHaveRun() {
    rig.start(Settings.DEFAULTS.with(Setting.REPLAY, TextNode.valueOf("idempotent")));
    far.answers.remove("tools/call");
    CompletableFuture<Reply> call = rig.call("one", true);
    far.callVerdict = new SendOutcome.Refused("too large");

    far.last().drop();

    assertThat(Rig.text(call)).contains("too large", "may have run");
  }

  @Test
  void aListIsCutOffAtTheLimitOfPages() {
    RecordedLog log = world.closeLater(new RecordedLog(Connection.class));
    far.answers.remove("tools/list");
    rig.start(Settings.DEFAULTS);
    ScriptedServer.Wire wire = far.last();

    for (int page = 0; !wire.unanswered.isEmpty(); page++) {
      String result = "{'tools': [{'name': 't%d'}], 'nextCursor': '%<d'}".formatted(page);
      wire.say(JsonRpc.result(wire.unanswered.remove(0).path("id"), json(result)));
    }

    assertThat(rig.status().listing().orElseThrow().lists().get(ListKind.TOOLS)).hasSize(1000);
    assertThat(log.messages()).singleElement().asString().contains("limit of 1000 pages");
  }

  @Test
  void onlyTheLastLinesOfOutputAreKept() {
    rig.start(Settings.DEFAULTS);

    IntStream.rangeClosed(1, 201).forEach(line -> far.last().listener.onDiagnostic("line " + line));

    assertThat(rig.server.output()).hasSize(200).startsWith("line 2").endsWith("line 201");
  }

  private static String elicitation(ScriptedServer.Wire wire) {
    return wire.received.get(0).at("/params/capabilities/elicitation").toString();
  }
}
