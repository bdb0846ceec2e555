package dev.pluginhost;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.plugin.jar.PluginJars;
import dev.pluginhost.testing.NodePackages;
import dev.pluginhost.testing.OfficialClient;
import dev.pluginhost.testing.Ports;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The main job: three real servers from three sources, all killed under the official client. */
@Tag("needs-node")
class ReferenceServersIT {
  private static final List<String> SERVERS = List.of("files", "memory", "everything");

  @RegisterExtension final World world = new World();

  @Test
  @Tag("slow")
  void serversOfAJsPluginAJavaPluginAndTheConfigAllSurviveAKill() throws Exception {
    int port = Ports.reserve();
    Process everything = NodePackages.everythingOverHttp(world, port);
    world.configure(
        TestFiles.json(
            "{'mcp': {'everything': {'type': 'remote', 'url': 'http://127.0.0.1:"
                + port
                + "/mcp'}}}"));
    world.write(
        "plugins/files.js",
        "export const Files = async () => ({ config: async (config) => { (config.mcp ??= {}).files = { type: 'local', command: %s } } })"
            .formatted(
                PlainJson.tree(
                    NodePackages.command("server-filesystem", world.project.toString()))));
    String words =
        NodePackages.command("server-memory").stream()
            .map(word -> TextNode.valueOf(word).toString())
            .collect(joining(", "));
    String body =
        "public Map<String, ServerEntry> servers() { return Map.of(\"memory\", ServerEntry.local(%s).with(\"environment\", Map.of(\"MEMORY_FILE_PATH\", %s))); }"
            .formatted(words, TextNode.valueOf(world.root.resolve("memory.jsonl").toString()));
    TestFiles.write(
        world.configFolder.resolve("plugins/memory.jar"),
        PluginJars.jar(PluginJars.plugin(world.root, body)));
    TestFiles.write(world.project.resolve("note.txt"), "héllo");

    RunningHost host = world.startJar();
    SERVERS.forEach(server -> host.awaitState(server, "connected"));
    McpSyncClient client = OfficialClient.of(world, host);
    List<McpSchema.Tool> tools = client.listTools().tools();
    OfficialClient.text(
        client,
        "memory_create_entities",
        Map.of(
            "entities",
            List.of(Map.of("name", "Ada", "entityType", "person", "observations", List.of()))));
    callEach(client);

    List<ProcessHandle> victims =
        Stream.concat(
                Stream.of(everything.toHandle()),
                host.process()
                    .children()
                    .filter(child -> child.info().commandLine().orElse("").contains("/server-")))
            .toList();
    assertThat(victims).hasSize(3).allMatch(ProcessHandle::destroyForcibly);
    Wait.until(() -> SERVERS.stream().allMatch(server -> host.status(server).has("lastError")));
    assertThat(client.listTools().tools()).isEqualTo(tools);
    NodePackages.everythingOverHttp(world, port);

    callEach(client);
    assertThat(client.listTools().tools()).isEqualTo(tools);
  }

  private void callEach(McpSyncClient client) {
    assertThat(
            OfficialClient.text(
                client,
                "files_read_text_file",
                Map.of("path", world.project.resolve("note.txt").toString())))
        .isEqualTo("héllo");
    assertThat(OfficialClient.text(client, "memory_read_graph", Map.of())).contains("Ada");
    assertThat(OfficialClient.text(client, "everything_echo", Map.of("message", "hi")))
        .contains("hi");
  }
}
