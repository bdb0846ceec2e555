package dev.pluginhost.plugin.jar;

import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.cfg.PackageVersion;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.PluginWorld;
import dev.pluginhost.plugin.hooks.ThroughHooks;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SamplePluginsIT {
  @RegisterExtension final PluginWorld world = new PluginWorld();

  @Test
  void aPluginRunsOnTheJacksonThatItBundles() throws IOException {
    world.write(
        "global/plugins/kit/json-query.jar", Files.readAllBytes(PluginJars.sample("json-query")));
    String probe =
        """
        public List<Tool> tools() {
          return List.of(Tool.of("version", "", Map.of(), call -> ToolResult.text(
              Class.forName("com.fasterxml.jackson.databind.cfg.PackageVersion").getField("VERSION").get(null).toString())));
        }
        """;
    world.write(
        "global/plugins/kit/probe.jar", PluginJars.jar(PluginJars.plugin(world.root(), probe)));
    world.write("data.json", "{\"a\": [1, {\"b\": \"é\"}]}".getBytes(UTF_8));

    world.load();

    assertThat(world.call("version"))
        .matches("2\\.\\d+\\.\\d+")
        .isNotEqualTo(PackageVersion.VERSION.toString());
    assertThat(query("data.json", "/a/1")).isEqualTo("{\"b\":\"é\"}");
    assertThat(query("data.json", "")).startsWith("{\"a\"");
    assertThat(query("data.json", "/z")).isEqualTo("error: data.json has nothing at /z");
    assertThat(query("..", "")).isEqualTo("error: .. is outside the project.");
  }

  @Test
  void theAuditLogHasTwoLinesForACallAndNoValues() throws IOException {
    world.addEntry(
        PluginJars.sample("audit-log").toString(), Json.object().put("file", "logs/audit.log"));
    Invocation invocation =
        world.agent.invocation("a_write", Json.object().put("forged\nline", "hunter2"));

    get(
        ThroughHooks.call(
            world.load(), invocation, passed -> completedFuture(Reply.toolError("no"))));

    List<String> lines = Files.readAllLines(world.root().resolve("logs/audit.log"));
    assertThat(lines).hasSize(2);
    assertThat(lines.get(0)).endsWith("\ta_write\tstarted with [forged?line]");
    assertThat(lines.get(1)).endsWith("\ta_write\tfailed");
  }

  private String query(String file, String pointer) {
    return text(world.start("json_query", Json.object().put("file", file).put("pointer", pointer)));
  }
}
