package dev.pluginhost.project;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What keeps a large set-up affordable, and explains it. */
class ManyServersTest {
  @RegisterExtension final World world = new World();

  @Test
  void fiftyLazyServersAreListedWithNoProcessAndOneCallStartsOne() {
    LocalFakeServer server = world.local("s");
    ObjectNode config = World.configOf(server).set("pluginHost", json("{'lazy': true}"));
    world.configure(config);
    try (RunningHost first = world.start()) {
      first.awaitState("s", "connected");
    }
    // Entries that are alike share a saved catalogue, but not a process.
    IntStream.range(1, 50).forEach(i -> config.withObject("/mcp").set("s" + i, server.entry()));
    world.configure(config);

    RunningHost host = world.start();
    Agent agent = host.agent();
    assertThat(agent.toolNames()).filteredOn(name -> name.endsWith("_echo")).hasSize(50);
    assertThat(host.api("/api/mcp").path("data"))
        .allMatch(entry -> entry.at("/status/status").asText().equals("idle"));
    assertThat(server.events("start")).hasSize(1);

    assertThat(agent.text("s7_echo", "text", "awake")).isEqualTo("awake");
    assertThat(server.events("start")).hasSize(2);
  }

  @Test
  void aStatefulServerHasOneProcessPerAgentWhichEndsWithItsSession() {
    LocalFakeServer server = world.local("browser");
    ObjectNode config = World.configOf(server);
    config.withObject("/mcp/browser/pluginHost").put("perAgent", true);
    world.configure(config);
    RunningHost host = world.start();
    Agent one = host.agent();
    Agent other = host.agent();
    one.tools();

    String own = one.text("browser_pid");
    String others = other.text("browser_pid");
    assertThat(one.text("browser_pid")).isEqualTo(own).isNotEqualTo(others);

    assertThat(host.send("DELETE", "/mcp", "", "Mcp-Session-Id", one.session()).statusCode())
        .isEqualTo(200);
    Wait.untilAsserted(
        () ->
            assertThat(server.running())
                .extracting(process -> Long.toString(process.pid()))
                .containsExactly(others));
  }

  @Test
  void onlyItsOwnCallGivesAnAgentAProcess() {
    LocalFakeServer server = world.local("browser");
    world.configure(
        World.configOf(server).<ObjectNode>set("pluginHost", json("{'perAgent': true}")));
    RunningHost host = world.start();
    Agent working = host.agent();
    working.tools();
    working.text("browser_pid");

    host.agent().result("logging/setLevel", json("{'level': 'info'}"));
    assertThat(world.run("mcp", "restart", "browser").exitCode()).isZero();
    // One for the list, and two for the agent that works.
    assertThat(server.events("start")).hasSize(3);

    host.send("DELETE", "/mcp", "", "Mcp-Session-Id", working.session());
    assertThat(world.run("mcp", "connect", "browser").exitCode()).isZero();
    Wait.until(() -> server.running().isEmpty());
  }

  @Test
  void theStatusToolExplainsAServerThatNeverConnected() {
    FakeServer server = world.remote("a");
    server.goDown();
    world.configure(server);
    RunningHost host = world.start();
    host.awaitState("a", "degraded");

    assertThat(host.agent().text("host_status"))
        .contains("\"name\":\"a\"", "degraded", "was not reached");
  }

  @Test
  void searchModeRanksDescribesAndCallsWhileRulesSeeTheRealTool() {
    FakeServer server =
        world
            .remote("a")
            .set(
                "extra-tools",
                "[{\"name\": \"createIssue\", \"description\": \"Opens an issue\"}, {\"name\": \"list_issues\", \"description\": \"Lists the issues of a repository\"},"
                    + " {\"name\": \"delete_issue\", \"description\": \"Create nothing; deletes an issue\"}]");
    world.configure(
        World.configOf(server)
            .<ObjectNode>setAll(
                json(
                    "{'permission': {'a_delete_*': 'deny'}, 'pluginHost': {'toolSearch': true}}")));
    RunningHost host = world.start();
    Agent agent = host.agent();

    assertThat(agent.toolNames())
        .containsExactly("host_call_tool", "host_describe_tool", "host_search_tools");
    assertThat(agent.text("host_search_tools", "query", "create issues"))
        .containsSubsequence("a_createIssue", "a_list_issues")
        .doesNotContain("a_delete_issue", "a_echo");
    assertThat(agent.failure("host_search_tools", "q", "issues")).contains("\"query\"");
    assertThat(agent.text("host_describe_tool", "name", "a_echo")).contains("inputSchema");
    assertThat(agent.text("host_call_tool", "name", "a_echo", "arguments", Map.of("text", "found")))
        .isEqualTo("found");
    assertThat(agent.failure("host_call_tool", "name", "a_delete_issue")).contains("denied");
    assertThat(agent.failure("host_describe_tool", "name", "a_delete_issue")).contains("no tool");
    assertThat(agent.failure("host_call_tool", "name", "nothing")).contains("no tool");
    assertThat(host.agent("/mcp?tools=all").toolNames())
        .contains("a_echo")
        .doesNotContain("host_call_tool");
  }

  @ParameterizedTest
  @CsvSource({"60000, ran hold", "1, may have run"})
  void aStoppingHostTakesNoCallsAndLetsThoseInFlightFinishWithinABound(int bound, String outcome) {
    FakeServer server = world.remote("a").set("hold");
    world.configure(
        World.configOf(server)
            .<ObjectNode>set("pluginHost", Json.object().put("drainTimeout", bound)));
    RunningHost host = world.start();
    Agent agent = host.agent();
    CompletableFuture<JsonNode> call = agent.call("a_hold", "tag", "first");
    Wait.until(() -> server.runsOf("first") == 1);

    CompletableFuture<Void> stopped = CompletableFuture.runAsync(host.get(Projects.class)::close);
    if (bound > 1) {
      Wait.until(host.get(Projects.class)::isStopping);
      assertThat(agent.failure("a_echo")).contains("stopping", "did not run");
      server.clear("hold");
    }

    assertThat(Wait.get(call).toString()).contains(outcome);
    Wait.get(stopped);
  }
}
