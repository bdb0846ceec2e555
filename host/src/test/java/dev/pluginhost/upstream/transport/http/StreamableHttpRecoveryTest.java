package dev.pluginhost.upstream.transport.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RemoteFakeServer;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.transport.RecoveryContract;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamableHttpRecoveryTest extends RecoveryContract {
  private RemoteFakeServer remote;

  @Override
  protected FakeServer newServer(String name) {
    remote = world.remote(name);
    return remote;
  }

  @ParameterizedTest
  @ValueSource(strings = {"lost-session-404", "lost-session-400"})
  void callsToAForgottenSessionAllRunExactlyOnce(String flag) {
    server.set(flag);
    remote.forgetSessions();

    List<CompletableFuture<JsonNode>> calls =
        IntStream.range(0, 20)
            .mapToObj(i -> agent.call("a_echo", "text", "x", "tag", "call " + i))
            .toList();

    assertThat(calls).allSatisfy(call -> assertThat(Agent.textOf(Wait.get(call))).isEqualTo("x"));
    assertThat(server.events("tools/call")).hasSize(20).doesNotHaveDuplicates();
    assertThat(server.events("initialize")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"502, may have run", "400, may have run", "415, refused the call"})
  void anyOtherStatusNeitherResendsNorReconnects(String status, String verdict) {
    server.set("call-status", status);

    assertThat(agent.failure("a_echo", "tag", "once")).contains("HTTP " + status, verdict);

    server.clear("call-status");
    assertThat(agent.text("a_echo", "text", "x")).isEqualTo("x");
    assertThat(server.runsOf("once")).isOne();
    assertThat(server.events("initialize")).hasSize(1);
  }

  @Test
  void aStreamThatEndsWithoutAnAnswerFailsTheCallAtOnce() {
    server.set("empty-stream");

    assertThat(agent.failure("a_echo")).contains("ended without an answer", "may have run");
  }

  @Test
  void aRejectedCredentialIsNeedsAuthAndKeepsTheTools() {
    server.set("bearer", "new-secret");

    assertThat(agent.failure("a_echo")).contains("HTTP 401", "did not run");
    assertThat(host.status("a").path("status").asText()).isEqualTo("needs_auth");
    assertThat(agent.toolNames()).contains("a_echo");

    server.clear("bearer");
    host.awaitState("a", "connected");
  }

  @Test
  void theGetStreamCarriesChangesAndShowsThatTheServerHasGone() {
    server.set("get-stream");
    host.command("a", "restart");
    Wait.until(() -> !server.events("stream").isEmpty() && !server.events("DELETE").isEmpty());

    server.set("extra-tools", "[{\"name\":\"fresh\"}]");
    remote.broadcast(JsonRpc.notification("notifications/tools/list_changed"));
    Wait.until(() -> agent.listChanges() == 1);

    server.goDown();
    assertThat(host.awaitState("a", "degraded").path("error").asText()).contains("was not reached");
  }

  @Test
  void aRedirectIsFollowedOnlyWithinTheOrigin() {
    RemoteFakeServer other = world.remote("other");
    ObjectNode config = World.configOf(server);
    config
        .withObject("/mcp/a")
        .put("url", remote.url().replace("/mcp", "/moved"))
        .putObject("headers")
        .put("X-Key", "private-key");
    server.set("location", other.url());
    world.configure(config);

    assertThat(host.awaitState("a", "degraded").path("error").asText())
        .contains("redirect to " + other.url());
    assertThat(other.events("POST")).isEmpty();

    server.set("location", "/mcp");
    assertThat(agent.text("a_echo", "text", "moved")).isEqualTo("moved");
  }
}
