package dev.pluginhost.plugin.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.embed.EmbeddedHost;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.ManualPage;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Java code of the manual compiles, and does what its page says. */
class ManualIT {
  @RegisterExtension final World world = new World();

  @Test
  void thePluginsNeedTheApiAloneAndLoad() throws Exception {
    Map<String, byte[]> entries = compile("java-plugins.md", PluginJars.apiClassPath());
    entries.put(PluginJars.SERVICES, "UuidPlugin\nReleasePlugin".getBytes(UTF_8));
    TestFiles.write(world.configFolder.resolve("plugins/release.jar"), PluginJars.jar(entries));
    world.configure(TestFiles.json("{'plugin': [['./plugins/release.jar', {'frozen': true}]]}"));

    try (EmbeddedHost host =
        builder()
            .plugin("github", () -> TestPlugin.answering("github_merge_pull_request", "merged"))
            .start()) {
      assertThat(host.call("uuid", Map.of()).text()).hasSize(36);
      assertThat(host.call("github_merge_pull_request", Map.of()).text())
          .endsWith("the release is frozen");
    }
  }

  @Test
  void theTransportsCompile() throws IOException {
    assertThat(compile("transports.md", System.getProperty("java.class.path")))
        .containsKeys("TcpProvider.class", "TcpProviderTest.class", "SdkHttpProvider.class");
  }

  @Test
  void theEmbeddingProgramRunsOnThePackagedJarAndEnds() throws IOException {
    Path example =
        TestFiles.write(
            world.root.resolve("example.jar"),
            PluginJars.jar(compile("embedding.md", Jar.PATH.toString())));
    ProcessBuilder command =
        Jar.command(world)
            .command(
                Jar.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Jar.PATH + File.pathSeparator + example,
                "Example");

    World.Ran ran = Jar.run(world, command);

    assertThat(ran.exitCode()).as(ran.err()).isZero();
    assertThat(ran.out().lines()).contains("shout", "hello!");
  }

  private EmbeddedHost.Builder builder() {
    return EmbeddedHost.builder().environment(world.variables).directory(world.project);
  }

  private Map<String, byte[]> compile(String page, String classPath) throws IOException {
    return PluginJars.compile(world.root, classPath, ManualPage.named(page).blocks("java"));
  }
}
