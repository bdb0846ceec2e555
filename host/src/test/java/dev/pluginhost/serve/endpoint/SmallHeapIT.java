package dev.pluginhost.serve.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Revisions;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RawPost;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Agents that would fill the host's heap. */
class SmallHeapIT {
  private static final int CALLS = 12;

  /** Each character takes two bytes, so an answer is larger than a socket's buffers. */
  private static final int CHARS = 3 << 20;

  @RegisterExtension final World world = new World();
  private final FakeServer server = world.remote("a");

  @BeforeEach
  void configure() {
    world.variables.put("JAVA_TOOL_OPTIONS", "-Xmx128m");
    world.configure(server);
  }

  @Test
  void theHostHangsUpOnAgentsThatDoNotReadAndServesTheOthers() {
    RunningHost host = world.startJar();
    Agent reader = host.agent();
    String deaf = host.agent().session();
    ObjectNode meta = new ModernAgent(host.url(), Json.object()).meta;

    for (int id = 0; id < CALLS; id++) {
      ObjectNode call = bigCall(id);
      if (id % 2 == 0) {
        world.closeLater(new RawPost(host, call, "Mcp-Session-Id", deaf));
      } else {
        call.withObject("/params").set("_meta", meta);
        String[] headers = {
          ModernHeaders.VERSION, Revisions.MODERN, "Mcp-Method", "tools/call", "Mcp-Name", "a_big"
        };
        world.closeLater(new RawPost(host, call, headers));
      }
      int ended = id + 1;
      Wait.until(() -> endedCalls(host) == ended);
    }

    assertThat(reader.text("a_big", "chars", CHARS).length()).isEqualTo(CHARS);
    assertThat(server.events("initialize")).hasSize(1);
    Wait.untilAsserted(() -> assertThat(host.log()).contains("Hung up on", "MB of unread answers"));
    assertThat(host.log()).doesNotContain("OutOfMemoryError");
  }

  @Test
  void aLargeRequestIsRefusedWhileOpenOnesFillTheirShare() {
    RunningHost host = world.startJar();
    Agent agent = host.agent();
    String text = "x".repeat(1 << 20);
    List<CompletableFuture<JsonNode>> calls = new ArrayList<>();
    server.set("hold");

    do {
      calls.add(agent.call("a_hold", "tag", "held", "text", text));
      Wait.until(() -> Iterables.getLast(calls).isDone() || server.runsOf("held") == calls.size());
    } while (!Iterables.getLast(calls).isDone());

    assertThat(calls.remove(calls.size() - 1).join().toString())
        .contains("open requests hold more than the limit", "did not run");
    String modest = "x".repeat(200 << 10);
    assertThat(agent.text("a_echo", "text", modest).length()).isEqualTo(modest.length());
    server.clear("hold");
    assertThat(calls)
        .allSatisfy(call -> assertThat(Agent.textOf(Wait.get(call))).isEqualTo("ran hold"));
    assertThat(agent.text("a_echo", "text", text).length()).isEqualTo(text.length());
  }

  private static long endedCalls(RunningHost host) {
    return host.send("GET", "/metrics", "")
        .body()
        .lines()
        .filter(line -> line.startsWith("pluginhost_calls_total"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static ObjectNode bigCall(int id) {
    ObjectNode params = Json.object().put("name", "a_big");
    params.putObject("arguments").put("chars", CHARS);
    return JsonRpc.request(id, "tools/call", params);
  }
}
