package dev.pluginhost.upstream.transport.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that use statuses and streams in their own way. */
class OddServersTest {
  private static final ObjectNode HELLO = JsonRpc.request(1, "initialize", Json.object());
  private static final ObjectNode CALL = JsonRpc.request(2, "tools/call", Json.object());

  @RegisterExtension final World world = new World();
  private final ScriptedHttp server = world.closeLater(new ScriptedHttp());
  private final Wire wire = new Wire(world, server.url("/mcp"));

  /** Only {@code NotSent} makes the host send a message again. */
  @ParameterizedTest
  @CsvSource({
    "true, tools/call, 404, , Not Found, NotSent",
    "true, tools/call, 404, -32001, Session not found, Sent",
    "true, tools/call, 404, -32603, No such invoice, Sent",
    "false, tools/call, 404, , No such invoice, MaybeSent",
    "false, tools/call, 400, , Server not initialized, NotSent",
    "false, resources/templates/list, 404, -32601, No such method, Sent",
    "true, resources/templates/list, 404, , Not Found, Refused",
    "true, ping, 404, -32600, Not Found, NotSent",
    "true, ping, 404, -32601, No such method, Sent",
    "true, ping, 400, , Who are you, MaybeSent",
    "true, ping, 429, , Slow down, Refused"
  })
  void aStatusMeansALostSessionOnlyIfItCannotBeTheCallsOwn(
      boolean named, String method, int status, Integer code, String text, String verdict) {
    greet(named);
    String body = code == null ? text : JsonRpc.error(IntNode.valueOf(2), code, text).toString();
    server.on("POST /mcp", call -> call.respond(status, body));

    SendOutcome outcome = wire.send(JsonRpc.request(2, method, Json.object()));

    assertThat(outcome.getClass().getSimpleName()).isEqualTo(verdict);
    assertThat(wire.messages).hasSize(code == null || verdict.equals("NotSent") ? 0 : 1);
  }

  @Test
  void aLongRefusalIsNotCutInsideWhatMayBeASecret() {
    greet(true);
    server.on("POST /mcp", call -> call.respond(400, "no ".repeat(95) + "sk-" + "7".repeat(40)));

    assertThat(wire.send(CALL).toString()).contains("no no ...").doesNotContain("sk-");
  }

  @Test
  void aStreamThatStaysOpenAfterItsAnswerIsClosed() {
    greet(true);
    server.on("POST /mcp", call -> call.stream("data: {\"id\":2,\"result\":{}}\n\n"));
    CompletableFuture<SendOutcome> verdict = wire.start(CALL);

    Wait.until(() -> wire.clock.pendingTimers() == 1);
    wire.clock.advanceMillis(1_000);

    assertThat(Wait.get(verdict)).isEqualTo(SendOutcome.SENT);
    Wait.untilAsserted(
        () -> assertThatIOException().isThrownBy(() -> server.calls().get(1).stream(":\n")));
  }

  @Test
  void aGapInAStreamWithoutIdsMayHaveHiddenAChange() {
    greet(true);
    server.on("POST /mcp", call -> call.respond(202, ""));
    server.on("GET /mcp", call -> call.stream(":\n").end());
    wire.send(JsonRpc.notification("notifications/initialized"));
    Wait.until(() -> wire.clock.pendingTimers() == 1);
    assertThat(wire.messages).isEmpty();

    wire.clock.advanceMillis(250);

    Wait.until(() -> wire.messages.toString().contains("notifications/tools/list_changed"));
  }

  @Test
  void aLegacyServerThatBreaksOnAPostIsAskedForSse() {
    server
        .on("POST /mcp", call -> call.respond(500, ""))
        .on("GET /mcp", call -> call.stream("event: endpoint\ndata: /messages\n\n"))
        .on("POST /messages", call -> call.respond(202, ""));

    assertThat(wire.send(HELLO)).isEqualTo(SendOutcome.SENT);
  }

  private void greet(boolean named) {
    server.on(
        "POST /mcp",
        call ->
            call.with(named ? "Mcp-Session-Id" : "X-Other", "s")
                .respond(200, JsonRpc.result(HELLO.get("id"), Json.object())));
    wire.send(HELLO);
    wire.transport.negotiated("2025-11-25");
    wire.messages.clear();
  }
}
