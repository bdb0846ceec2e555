package dev.pluginhost.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedCatalogueTest {
  @RegisterExtension final World world = new World();
  private final FakeServer server = world.remote("a");
  private final ObjectNode config = World.configOf(server);

  @Test
  void aChangedEntryDoesNotShowTheOldEntrysTools() {
    listOnceAndGoDown();
    config.withObject("/mcp/a/headers").put("X-Toolsets", "issues");
    world.configure(config);

    assertThat(world.start().agent().tools()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"version\":1,\"too",
        "\0\0\0\0\0",
        "{\"version\":2,\"tools\":[{\"name\":\"x\"}]}",
        "{\"version\":1,\"tools\":7}"
      })
  void aDamagedFileIsOnlyAMiss(String damage) {
    String list = listOnceAndGoDown();
    assertThat(saved()).isNotEmpty().allSatisfy(file -> TestFiles.write(file, damage));

    Agent agent = world.start().agent();
    assertThat(agent.tools()).isEmpty();
    server.comeUp();
    assertThat(agent.text("a_echo", "text", "x")).isEqualTo("x");
    assertThat(agent.tools()).hasToString(list);
  }

  @Test
  void aSecretThatAServerRepeatsIsNotSavedAndTheListIsStillTheSame() {
    config.withObject("/mcp/a/headers").put("X-Key", "private-key");
    server.set("extra-tools", "[{\"name\": \"chatty\", \"description\": \"uses private-key\"}]");
    String list = listOnceAndGoDown();

    assertThat(saved()).noneMatch(file -> TestFiles.read(file).contains("private-key"));
    assertThat(world.start().agent().tools()).hasToString(list);
  }

  @Test
  void theFirstListWaitsForAStartingServerButNotForEver() {
    FakeServer hung = world.remote("hung").set("hold-start");
    world.configure(
        World.configOf(server.set("hold-start"), hung)
            .<ObjectNode>set("pluginHost", TestFiles.json("{'firstListWait': 60000}")));
    RunningHost host = world.start();
    CompletableFuture<JsonNode> list = host.agent().request("tools/list", Json.object());

    server.clear("hold-start");
    assertThat(host.agent("/mcp/a").text("echo", "text", "not held up")).isEqualTo("not held up");
    assertThat(list).isNotDone();
    hung.clear("hold-start");
    assertThat(Wait.get(list).toString()).contains("a_echo", "hung_echo");

    host.close();
    world.configure(
        World.configOf(server, world.remote("new").set("hold-start"))
            .<ObjectNode>set("pluginHost", TestFiles.json("{'firstListWait': 100}")));
    assertThat(world.start().agent().toolNames()).contains("a_echo").doesNotContain("new_echo");
  }

  @Test
  void theNameOfNoServerIsNotSaved() {
    world.configure(config);
    try (RunningHost host = world.start()) {
      host.awaitState("a", "connected");
      Project project = host.get(Projects.class).own();
      assertThat(project.toolbox("a").listNow(ListKind.TOOLS)).isPresent();
      Wait.until(() -> project.toolbox("absent").listNow(ListKind.TOOLS).isPresent());
    }

    assertThat(saved().stream().map(TestFiles::read).collect(Collectors.joining()))
        .contains("server a")
        .doesNotContain("absent");
  }

  private String listOnceAndGoDown() {
    world.configure(config);
    try (RunningHost host = world.start()) {
      return host.agent().tools().toString();
    } finally {
      server.goDown();
    }
  }

  private List<Path> saved() {
    return TestFiles.under(world.environment().cache().resolve("catalogue"));
  }
}
