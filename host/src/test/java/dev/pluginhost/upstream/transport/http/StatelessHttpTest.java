package dev.pluginhost.upstream.transport.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatelessHttpTest {
  @RegisterExtension final World world = new World();
  private final ScriptedHttp server =
      world.closeLater(new ScriptedHttp()).on("POST /mcp", StatelessHttpTest::answer);
  private final Wire wire = new Wire(world, server.url("/mcp"));

  @Test
  void aRequestMirrorsItsBodyInHeadersAndJoinsNoSession() {
    wire.send(modern("server/discover"));
    wire.transport.negotiated("2026-07-28");
    ObjectNode call = modern("tools/call");
    call.withObject("/params").put("name", "echo");
    call.withObject("/params/_meta")
        .putObject("dev.pluginhost/headers")
        .put("Mcp-Param-Region", "eu")
        .put("Mcp-Param-Forged", "a\r\nX-Evil: 1")
        .put("Authorization", "from an agent");

    assertThat(wire.send(call)).isEqualTo(SendOutcome.SENT);

    ScriptedHttp.Call seen = server.calls().get(1);
    assertThat(seen.header("MCP-Protocol-Version")).isEqualTo("2026-07-28");
    assertThat(seen.header("Mcp-Method")).isEqualTo("tools/call");
    assertThat(seen.header("Mcp-Name")).isEqualTo("echo");
    assertThat(seen.header("Mcp-Param-Region")).isEqualTo("eu");
    assertThat(seen.headers())
        .doesNotContainKeys("Mcp-Session-Id", "Authorization", "Mcp-Param-Forged", "X-Evil");
    assertThat(seen.body()).doesNotContain("dev.pluginhost");
    wire.close();
    assertThat(server.calls()).extracting(ScriptedHttp.Call::route).containsOnly("POST /mcp");
  }

  @ParameterizedTest
  @CsvSource({
    "file:///a b, file:///a b",
    "'Hello, 世界', =?base64?SGVsbG8sIOS4lueVjA==?=",
    "' padded ', =?base64?IHBhZGRlZCA=?=",
    "=?base64?literal?=, =?base64?PT9iYXNlNjQ/bGl0ZXJhbD89?="
  })
  void aNameThatIsNoHeaderValueIsEncoded(String uri, String header) {
    ObjectNode read = modern("resources/read");
    read.withObject("/params").put("uri", uri);

    wire.send(read);

    assertThat(server.calls().get(0).header("Mcp-Name")).isEqualTo(header);
  }

  @Test
  void anErrorBodyIsTheAnswerEvenWithoutAnId() {
    server.on(
        "POST /mcp",
        call -> call.respond(404, JsonRpc.error(NullNode.getInstance(), -32601, "No such method")));

    assertThat(wire.send(modern("prompts/list"))).isEqualTo(SendOutcome.SENT);

    assertThat(wire.messages).hasSize(1);
    assertThat(wire.messages.get(0).path("id").asInt()).isEqualTo(7);
    assertThat(wire.messages.get(0).at("/error/code").asInt()).isEqualTo(-32601);
  }

  @Test
  void aRefusedProbeLeavesTheFallbackToSseForTheHandshake() {
    server
        .on("POST /mcp", call -> call.respond(405, ""))
        .on("GET /mcp", call -> call.stream("event: endpoint\ndata: /messages\n\n"))
        .on("POST /messages", call -> call.respond(202, ""));

    assertThat(wire.send(modern("server/discover"))).isInstanceOf(SendOutcome.Refused.class);
    wire.send(JsonRpc.cancelled(7));
    assertThat(server.calls()).hasSize(1);

    assertThat(wire.send(JsonRpc.request(8, "initialize", Json.object())))
        .isEqualTo(SendOutcome.SENT);
    assertThat(server.calls("POST /messages")).hasSize(1);
  }

  @Test
  void cancellingClosesTheStreamAndPostsNothing() {
    wire.transport.negotiated("2026-07-28");
    server.on("POST /mcp", call -> call.stream("data: {\"method\":\"progress\"}\n\n"));
    CompletableFuture<SendOutcome> sending = wire.start(modern("tools/call"));
    Wait.until(() -> !wire.messages.isEmpty());

    sending.cancel(true);
    wire.send(JsonRpc.cancelled(7));

    Wait.untilAsserted(
        () -> assertThatIOException().isThrownBy(() -> server.calls().get(0).stream(":\n")));
    assertThat(server.calls()).hasSize(1);
  }

  @Test
  void aStreamThatEndsEarlyIsNotResumed() {
    server.on("POST /mcp", call -> call.stream("id: 1\ndata:\n\n").end());

    assertThat(wire.send(modern("tools/call"))).isInstanceOf(SendOutcome.MaybeSent.class);
    assertThat(server.calls()).hasSize(1);
  }

  private static ObjectNode modern(String method) {
    ObjectNode params = Json.object();
    params.putObject("_meta").put("io.modelcontextprotocol/protocolVersion", "2026-07-28");
    return JsonRpc.request(7, method, params);
  }

  private static void answer(ScriptedHttp.Call call) throws IOException {
    call.with("Mcp-Session-Id", "to be ignored")
        .respond(200, JsonRpc.result(call.json().path("id"), Json.object()));
  }
}
