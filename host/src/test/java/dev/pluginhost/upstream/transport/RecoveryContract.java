package dev.pluginhost.upstream.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an agent sees of drops, over any transport. A subclass supplies the server. */
public abstract class RecoveryContract {
  @RegisterExtension protected final World world = new World();

  protected FakeServer server;
  protected RunningHost host;
  protected Agent agent;

  /** A server that is up, after whatever set-up the host needs to reach it. */
  protected abstract FakeServer newServer(String name) throws Exception;

  @BeforeEach
  void connect() throws Exception {
    server = newServer("a");
    world.configure(server);
    host = world.start();
    host.awaitState("a", "connected");
    agent = host.agent();
  }

  @Test
  void anOutageIsDegradedKeepsTheListAndEndsWithTheNextCall() {
    String list = agent.tools().toString();
    takeDown();

    assertThat(agent.failure("a_echo"))
        .contains("\"a\" is unavailable", "did not run", "reconnects at once");
    assertThat(host.status("a").path("status").asText()).isEqualTo("degraded");
    assertThat(agent.tools().toString()).isEqualTo(list);

    server.set("reverse-list").comeUp();
    assertThat(agent.text("a_echo", "text", "héllo 世界 🙂", "tag", "once")).isEqualTo("héllo 世界 🙂");
    assertThat(server.runsOf("once")).isOne();
    assertThat(agent.tools().toString()).isEqualTo(list);
    assertThat(agent.listChanges()).isZero();
    assertThat(host.status("a").path("restarts").asInt()).isOne();
  }

  @Test
  void aServerComesBackWithoutACallAndItsNewToolIsAnnounced() {
    takeDown();
    server
        .set("extra-tools", "[{\"name\":\"fresh\",\"inputSchema\":{\"type\":\"object\"}}]")
        .comeUp();

    Wait.until(() -> agent.listChanges() == 1);
    assertThat(agent.text("a_fresh")).isEqualTo("ran fresh");
  }

  @Test
  void aCallThatIsCutOffIsNeverSentAgain() {
    assertThat(agent.failure("a_drop", "tag", "once")).contains("\"a\"", "may have run");

    Wait.until(() -> host.status("a").path("restarts").asInt() == 1);
    assertThat(agent.text("a_echo", "text", "back")).isEqualTo("back");
    assertThat(server.runsOf("once")).isOne();
  }

  @Test
  void waitingCallsShareOneReconnect() {
    takeDown();
    int handshakes = server.events("initialize").size();
    server.set("hold-start").comeUp();
    Wait.until(() -> server.events("initialize").size() > handshakes);

    List<CompletableFuture<JsonNode>> calls =
        IntStream.range(0, 20).mapToObj(i -> agent.call("a_echo", "text", "call " + i)).toList();
    assertThat(agent.toolNames()).contains("a_echo");
    server.clear("hold-start");

    for (int i = 0; i < calls.size(); i++) {
      assertThat(Agent.textOf(Wait.get(calls.get(i)))).isEqualTo("call " + i);
    }
    assertThat(server.events("notifications/initialized")).hasSize(2);
  }

  @Test
  void progressAndCancellationPassThrough() {
    Wait.get(
        agent.request(
            "tools/call",
            TestFiles.json("{'name': 'a_progress', '_meta': {'progressToken': 'mine'}}")));
    assertThat(agent.notified("notifications/progress"))
        .extracting(note -> note.path("progressToken").asText() + note.path("progress"))
        .containsExactly("mine1", "mine2", "mine3");

    server.set("hold");
    CompletableFuture<JsonNode> call = agent.call("a_hold", "tag", "long");
    Wait.until(() -> server.runsOf("long") == 1);
    agent.notify("notifications/cancelled", Json.object().put("requestId", agent.lastId()));

    Wait.until(() -> !server.events("notifications/cancelled").isEmpty());
    assertThat(Wait.get(call).isMissingNode()).isTrue();
  }

  /** A server that holds no stream open cannot be seen to go, so a call finds out. */
  protected void takeDown() {
    server.goDown();
    agent.failure("a_echo");
    host.awaitState("a", "degraded");
  }
}
