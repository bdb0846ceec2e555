package dev.pluginhost.upstream.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResumptionTest {
  private static final ObjectNode CALL = JsonRpc.request(1, "tools/call", Json.object());
  private static final String ANSWER = "id: last\ndata: {\"id\":1,\"result\":{}}\n\n";

  @RegisterExtension final World world = new World();
  private final ScriptedHttp server = world.closeLater(new ScriptedHttp());
  private final Wire wire = new Wire(world, server.url("/mcp"));

  @BeforeEach
  void startSession() {
    wire.transport.negotiated("2025-11-25");
    server.on(
        "POST /mcp",
        call -> call.with("Mcp-Session-Id", "s").stream("id: one\nretry: 700\ndata:\n\n").end());
  }

  @Test
  void theAnswerIsFetchedAfterTheServersPauseHoweverOftenItHangsUp() {
    server.on("GET /mcp", call -> call.stream("id: two\ndata:\n\nid: torn\ndata: {").end());
    CompletableFuture<SendOutcome> verdict = wire.start(CALL);

    awaitTimer();
    wire.clock.advanceMillis(699);
    assertThat(wire.clock.pendingTimers()).isOne();
    wire.clock.advanceMillis(1);
    passPause();
    passPause();
    awaitTimer();
    server.on("GET /mcp", call -> call.stream(ANSWER));
    wire.clock.advanceMillis(5_000);

    assertThat(Wait.get(verdict)).isEqualTo(SendOutcome.SENT);
    assertThat(wire.messages).hasSize(1);
    assertThat(wire.causes).containsExactly(CALL.toString());
    assertThat(server.calls("POST /mcp")).hasSize(1);
    assertThat(server.calls("GET /mcp"))
        .allMatch(call -> call.header("Mcp-Session-Id").equals("s"))
        .extracting(call -> call.header("Last-Event-ID"))
        .startsWith("one", "two")
        .doesNotContain("torn");
  }

  @Test
  void aBrokenConnectionIsResumedToo() {
    server.on("GET /mcp", call -> call.stream(ANSWER).end());
    server.on(
        "POST /mcp",
        call -> {
          call.stream("id: one\ndata: {\"method\":\"progress\"}\n\n");
          Wait.until(() -> !wire.messages.isEmpty());
          throw new IOException("the connection drops");
        });
    CompletableFuture<SendOutcome> verdict = wire.start(CALL);

    passPause();

    assertThat(Wait.get(verdict)).isEqualTo(SendOutcome.SENT);
  }

  /** For a new request, each of these would mean "not sent", and the call would run twice. */
  @ParameterizedTest
  @ValueSource(ints = {401, 404, 0})
  void aFailedResumptionNeverSaysNotSent(int status) {
    server.on("GET /mcp", call -> call.respond(status, ""));
    CompletableFuture<SendOutcome> verdict = wire.start(CALL);
    awaitTimer();
    if (status == 0) {
      server.close();
    }

    Wait.until(
        () -> {
          wire.clock.advanceMillis(700);
          return verdict.isDone();
        });

    assertThat(Wait.get(verdict)).isInstanceOf(SendOutcome.MaybeSent.class);
    assertThat(server.calls("POST /mcp")).hasSize(1);
  }

  @Test
  void cancellingAndClosingEachEndIt() {
    CompletableFuture<SendOutcome> cancelled = wire.start(CALL);
    awaitTimer();
    cancelled.cancel(true);
    Wait.until(() -> wire.clock.pendingTimers() == 0);

    CompletableFuture<SendOutcome> verdict = wire.start(CALL);
    awaitTimer();
    wire.transport.close();
    assertThat(Wait.get(verdict)).isInstanceOf(SendOutcome.MaybeSent.class);
    Wait.until(() -> wire.clock.pendingTimers() == 0);
  }

  @Test
  void theGetStreamGoesOnFromItsLastEventUnlessTheServerHasLostIt() {
    server.on("POST /mcp", call -> call.respond(202, ""));
    server.on("GET /mcp", call -> call.stream("id: n1\ndata: {}\n\n").end());
    wire.send(JsonRpc.notification("notifications/initialized"));
    awaitTimer();

    server.on("GET /mcp", call -> call.with("Retry-After", "60").respond(429, ""));
    passPause();
    awaitTimer();
    server.on("GET /mcp", call -> call.respond(400, "no such event"));
    wire.clock.advanceMillis(58_000);
    assertThat(wire.clock.pendingTimers()).isOne();
    wire.clock.advanceMillis(2_000);
    awaitTimer();
    wire.clock.advanceMillis(2_000);

    Wait.until(() -> server.calls("GET /mcp").size() >= 4);
    assertThat(server.calls("GET /mcp"))
        .extracting(call -> call.header("Last-Event-ID"))
        .startsWith(null, "n1", "n1", null);
    assertThat(wire.closed).isNotDone();
  }

  private void awaitTimer() {
    Wait.until(() -> wire.clock.pendingTimers() == 1);
  }

  private void passPause() {
    awaitTimer();
    wire.clock.advanceMillis(700);
  }
}
