package dev.pluginhost.plugin.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.plugin.jar.PluginJars;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MixedPluginsIT {
  @RegisterExtension final World world = new World();

  @Test
  void javaAndJavaScriptPluginsShareOneOrderPipelineAndStatusList() throws IOException {
    world.write("plugins/a.js", script("a"));
    String java =
        """
        public List<BeforeHook> beforeHooks() {
          return List.of(call -> Map.of("text", call.arguments().get("text") + " b"));
        }
        public List<Tool> tools() {
          return List.of(Tool.of("echo", "", Map.of(), call -> ToolResult.text("" + call.arguments().get("text"))));
        }
        """;
    TestFiles.write(
        world.configFolder.resolve("plugins/b.jar"),
        PluginJars.jar(PluginJars.plugin(world.root, java)));
    world.write("plugins/c.js", script("c"));

    RunningHost host = world.startJar();

    assertThat(host.api("/api/plugin?wait=true").path("data"))
        .extracting(
            plugin -> plugin.path("id").asText() + " " + plugin.at("/state/status").asText())
        .containsExactly("a active", "b active", "c active");
    assertThat(host.agent().text("echo", "text", "via")).isEqualTo("via a b c");
  }

  private static String script(String mark) {
    return """
        export const Mark = async () => ({
          "tool.execute.before": async (input, output) => { output.args.text += " %s" },
        })
        """
        .formatted(mark);
  }
}
