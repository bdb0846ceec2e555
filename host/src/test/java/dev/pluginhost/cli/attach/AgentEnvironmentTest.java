package dev.pluginhost.cli.attach;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.bridge.Demand;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Agents with different environments, on one host. */
class AgentEnvironmentTest {
  @RegisterExtension final World world = AgentWorlds.create();
  private final LocalFakeServer keyed = world.local("keyed");
  private final LocalFakeServer plain = world.local("plain");

  @Test
  void eachAgentHasItsOwnValuesAndSharesWhatDoesNotUseThem() {
    configure("{env:SHOP_KEY}");
    startOnDemand("SHOP_KEY", "the-starters");
    AttachedAgent claude =
        attach(
            "claude",
            "SHOP_KEY",
            "key-of-claude",
            "CLAUDECODE",
            "1",
            "CLAUDE_CODE_SESSION_TOKEN",
            "of-one-session",
            "ANTHROPIC_API_KEY",
            "of-the-model");
    assertThat(claude.text("keyed_env", "name", "GIVEN")).isEqualTo("key-of-claude");
    String shared = claude.text("plain_pid");
    AttachedAgent codex = attach("codex", "SHOP_KEY", "key-of-codex", "WINDOWID", "7");
    AttachedAgent gemini = attach("gemini");

    assertThat(codex.text("keyed_env", "name", "GIVEN")).isEqualTo("key-of-codex");
    assertThat(gemini.text("keyed_env", "name", "GIVEN")).doesNotContain("key-of", "starters");
    assertThat(codex.text("plain_pid")).isEqualTo(shared);
    for (String name : List.of("CLAUDECODE", "CLAUDE_CODE_SESSION_TOKEN", "ANTHROPIC_API_KEY")) {
      assertThat(codex.text("plain_env", "name", name)).isEqualTo("<unset>");
    }
    assertThat(TestFiles.under(world.home))
        .noneMatch(file -> TestFiles.read(file).contains("key-of-"));
  }

  @Test
  void agentsShareAProjectUntilTheConfigNamesAVariableOnWhichTheyDiffer() {
    configure("fixed");
    RunningHost host = startOnDemand();
    AttachedAgent claude =
        attach(
            "claude",
            "STAGE",
            "live",
            "PATH",
            world.root + File.pathSeparator + world.variables.get("PATH"));
    AttachedAgent codex = attach("codex", "STAGE", "test");
    assertThat(codex.text("keyed_pid")).isEqualTo(claude.text("keyed_pid"));
    assertThat(host.api("/api/project").path("data")).hasSize(1);

    configure("{env:STAGE}");

    // Without a request, since its stream of notices moves too.
    Wait.until(() -> host.api("/api/project").path("data").size() == 2);
    assertThat(codex.text("keyed_env", "name", "GIVEN")).isEqualTo("test");
    assertThat(claude.text("keyed_env", "name", "GIVEN")).isEqualTo("live");
  }

  @Test
  void aCredentialThatNoEntryNamesStaysWithItsAgentAndAHookFollowsThatAgent() throws IOException {
    world.configure(plain);
    RunningHost host = startOnDemand();
    AttachedAgent gemini = attach("gemini");
    assertThat(gemini.text("plain_env", "name", "FORGE_TOKEN")).isEqualTo("<unset>");
    Shell withToken = AttachedAgent.shell(world, "FORGE_TOKEN", "of-the-shell");

    HostClient.body(
        SharedHost.forHook(withToken, world.project, "gemini").running().orElseThrow().stream(
            "/api/mcp", Map.of()));
    assertThat(host.api("/api/project").path("data")).hasSize(1);

    assertThat(
            attach("claude", "FORGE_TOKEN", "of-the-shell")
                .text("plain_env", "name", "FORGE_TOKEN"))
        .isEqualTo("of-the-shell");
    assertThat(gemini.text("plain_env", "name", "FORGE_TOKEN")).isEqualTo("<unset>");
  }

  @Test
  void aHostThatAPersonStartedFillsTheGaps() {
    world.configure(
        World.configOf()
            .<ObjectNode>set("mcp", Json.object().set("keyed", keyedEntry("{env:SHOP_KEY}"))));
    world.variables.put("SHOP_KEY", "the-persons");
    RunningHost host = world.start();
    world.variables.remove("SHOP_KEY");

    assertThat(attach("codex").text("keyed_env", "name", "GIVEN")).isEqualTo("the-persons");
    assertThat(host.api("/api/project").path("data")).hasSize(1);
  }

  @Test
  void anEnvironmentThatHasMadeRoomIsBroughtAgain() {
    RunningHost host = world.start();
    AttachedAgent agent = attach("codex", "WINDOWID", "7");
    assertThat(agent.toolNames()).contains("host_status");

    assertThat(register(host, (16 << 20) - 300).statusCode()).isEqualTo(200);
    assertThat(register(host, 16 << 20).body()).contains("limit");

    assertThat(agent.toolNames()).contains("host_status");
  }

  private HttpResponse<String> register(RunningHost host, int size) {
    int own =
        world.environment().variables().entrySet().stream()
            .mapToInt(each -> each.getKey().length() + each.getValue().length())
            .sum();
    ObjectNode body = Json.object();
    body.putObject("variables").put("BIG", "x".repeat(size - own));
    return host.send("POST", "/api/environment", body.toString());
  }

  private void configure(String given) {
    ObjectNode config = World.configOf(plain);
    config.withObject("mcp").set("keyed", keyedEntry(given));
    world.configure(config);
  }

  private ObjectNode keyedEntry(String given) {
    return keyed.entry().set("environment", Json.object().put("GIVEN", given));
  }

  private RunningHost startOnDemand(String... variables) {
    Map<String, String> usual = Map.copyOf(world.variables);
    world.variables.putAll(AttachedAgent.shell(world, variables).environment().variables());
    RunningHost host = world.startWithoutProject();
    host.get(Demand.class).follow(Jar.PATH);
    world.variables.keySet().retainAll(usual.keySet());
    return host;
  }

  private AttachedAgent attach(String agent, String... variables) {
    return new AttachedAgent(world, agent, variables);
  }
}
