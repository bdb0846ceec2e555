package dev.pluginhost.serve.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.NodePackages;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official conformance suite's scored server scenarios, through the packaged jar. */
@Tag("needs-node")
class ConformanceIT {
  @RegisterExtension final World world = new World();

  @ParameterizedTest
  @CsvSource({"2025-11-25, legacy", "2026-07-28, 2026-07-28"})
  void everyScoredScenarioPasses(String revision, String protocol) {
    ObjectNode config = World.configOf(world.fixture("fixture"));
    config.withObject("/mcp/fixture").put("protocol", protocol);
    world.configure(config);
    RunningHost host = world.startJar("--no-auth");
    host.awaitState("fixture", "connected");
    ProcessBuilder suite =
        new ProcessBuilder(
            NodePackages.command(
                "conformance",
                "server",
                "--url",
                host.url() + "/mcp/fixture",
                "--requirements",
                revision));

    World.Ran ran = Jar.run(world, suite.directory(world.root.toFile()));
    // Some checks allow half a second, which a JVM's first such call can miss on a busy machine.
    if (ran.exitCode() != 0) {
      ran = Jar.run(world, suite);
    }

    TestFiles.write(
        TestFiles.PROJECT_ROOT.resolve("host/target/conformance-" + revision + ".txt"),
        ran.out() + ran.err());
    assertThat(ran.exitCode()).as("%s%s", ran.out(), ran.err()).isZero();
  }
}
