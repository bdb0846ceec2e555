package dev.pluginhost.upstream.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Any server that the TypeScript SDK's client can use, the host can use with no setting. Both meet
 * each server of {@code habits.mjs}.
 */
@Tag("needs-node")
class SdkParityTest {
  private static final Path ROOT = TestFiles.PROJECT_ROOT.toAbsolutePath().normalize();

  @RegisterExtension final World world = new World();

  @TestFactory
  Stream<DynamicTest> bothClientsUse() throws IOException {
    JsonNode table = serveTable();
    ObjectNode config = Json.object();
    table.forEachEntry((name, row) -> config.withObjectProperty("mcp").set(name, row.get("entry")));
    world.configure(config);
    RunningHost host = world.start();

    return table
        .propertyStream()
        .map(row -> dynamicTest(row.getKey(), () -> check(host, row.getKey(), row.getValue())));
  }

  /** The number after each text is how often that call ran. */
  private static void check(RunningHost host, String name, JsonNode row) {
    assertThat(row.path("sdk").asText().equals("sdk 1, sdk again 1"))
        .as("whether the SDK's client can use it: %s", row.path("sdk"))
        .isEqualTo(!row.path("hostOnly").asBoolean());

    host.awaitState(name, "connected");
    Agent agent = host.agent("/mcp/" + name);

    assertThat(agent.toolNames()).containsExactly("echo");
    assertThat(agent.text("echo", "text", "host")).isEqualTo("host 1");
    assertThat(agent.text("echo", "text", "host again")).isEqualTo("host again 1");
    assertThat(host.status(name).path("restarts").asInt(-1)).isZero();
  }

  private JsonNode serveTable() throws IOException {
    Path script = ROOT.resolve("host/src/test/resources/dev/pluginhost/transport/odd-servers.mjs");
    Path sdk = ROOT.resolve("src/node/node_modules/@modelcontextprotocol/sdk");
    Path log = world.root.resolve("odd-servers.log");
    Process node =
        new ProcessBuilder("node", script.toString(), "table", sdk.toString())
            .redirectError(log.toFile())
            .start();
    world.closeLater(() -> node.destroyForcibly().waitFor());
    String table = node.inputReader(UTF_8).readLine();
    assertThat(table).as(() -> TestFiles.read(log)).isNotNull();
    return Json.parse(table);
  }
}
