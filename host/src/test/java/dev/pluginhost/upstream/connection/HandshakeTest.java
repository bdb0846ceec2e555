package dev.pluginhost.upstream.connection;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakeTest {
  @RegisterExtension final World world = new World();
  private final LocalFakeServer server = world.fixture("f");

  @ParameterizedTest
  @CsvSource({"modern-only, true", "legacy-only, false", "ignore-server-discover, false"})
  void autoFindsTheEraAndRemembersALegacyOne(String flag, boolean modern) {
    RunningHost host = start(flag, "auto");
    host.awaitState("f", "connected");

    host.command("f", "restart");

    assertThat(
            Wait.get(host.agent().call("f_meta"))
                .at("/result/structuredContent")
                .has(Modern.VERSION))
        .isEqualTo(modern);
    assertThat(server.events(Modern.DISCOVER)).hasSize(modern ? 2 : 1);
  }

  @Test
  void autoFindsAModernServerAtTheFirstCallAfterAnOutage() {
    RunningHost host = start("modern-only", "auto");
    host.awaitState("f", "connected");
    Agent agent = host.agent();
    server.goDown();
    host.awaitState("f", "degraded");
    assertThat(agent.failure("f_meta")).contains("did not run");

    server.comeUp();

    assertThat(Wait.get(agent.call("f_meta")).at("/result/structuredContent").has(Modern.VERSION))
        .isTrue();
    assertThat(server.events("initialize")).hasSize(1);
  }

  @Test
  void aPinnedModernRevisionDoesNotFallBack() {
    assertThat(
            start("legacy-only", "2026-07-28").awaitState("f", "degraded").path("error").asText())
        .contains("server/discover failed");
    assertThat(server.events("initialize")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"no-prompts-list", "ignore-prompts-list"})
  void aListThatIsDeclaredButNotGivenCostsNoTools(String flag) {
    RunningHost host = start(flag, "legacy");
    host.awaitState("f", "connected");
    Agent agent = host.agent();

    assertThat(agent.toolNames()).contains("f_meta");
    assertThat(agent.result("prompts/list", Json.object()).path("prompts")).isEmpty();
  }

  private RunningHost start(String flag, String protocol) {
    ObjectNode config = World.configOf(server.set(flag));
    config.withObject("/mcp/f").put("protocol", protocol);
    world.configure(config);
    return world.start();
  }
}
