package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkerIT {
  @RegisterExtension final World world = new World();

  @Test
  @EnabledOnOs(OS.LINUX)
  void onlyTheWorkerLoadsGraalAndItEndsWithAHostThatIsKilled() throws Exception {
    world.variables.put("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + world.root + "/classes-%p");
    world.write(
        "plugins/family.ts",
        "import { spawn } from 'node:child_process'; import { tool } from '@opencode-ai/plugin';"
            + toolPlugin(
                "pids",
                "tool.schema.string(); return `${process.pid} ${spawn('sleep', ['600']).pid}`"));
    RunningHost host = world.startJar();
    Agent agent = host.agent();
    Wait.until(() -> agent.toolNames().contains("pids"));
    List<String> pids = Splitter.on(' ').splitToList(agent.text("pids"));

    assertThat(world.root.resolve("classes-" + pids.get(0))).content().contains("org.graalvm");
    assertThat(Files.readString(world.root.resolve("classes-" + host.process().pid())).lines())
        .isNotEmpty()
        .noneMatch(line -> line.contains("org.graalvm") || line.contains("com.oracle"));
    assertThat(Files.readString(Path.of("/proc", pids.get(0), "environ")))
        .doesNotContain(World.TOKEN);

    host.process().destroyForcibly();
    Wait.until(() -> pids.stream().noneMatch(WorkerIT::isRunning));
  }

  @Test
  void aHostThatAnotherClassLoaderLoadedRunsScripts() throws Exception {
    world.write("plugins/a.js", toolPlugin("where", "return 'in the worker'"));
    Path container =
        Files.writeString(
            world.root.resolve("Container.java"),
            """
            import java.net.*;
            import java.util.Map;

            class Container {
              public static void main(String[] args) throws Exception {
                ClassLoader loader = new URLClassLoader(new URL[] {URI.create(args[0]).toURL()});
                Thread.currentThread().setContextClassLoader(loader);
                Class<?> type = loader.loadClass("dev.pluginhost.embed.EmbeddedHost");
                Object builder = type.getMethod("builder").invoke(null);
                try (var host = (AutoCloseable) builder.getClass().getMethod("start").invoke(builder)) {
                  System.out.println(
                      type.getMethod("call", String.class, Map.class).invoke(host, "where", Map.of()));
                }
              }
            }
            """);
    ProcessBuilder command =
        Jar.command(world).command(Jar.JAVA, container.toString(), Jar.PATH.toUri().toString());

    assertThat(Jar.run(world, command).out()).contains("in the worker");
  }

  /** A process that has ended has no command, also while nobody has reaped it. */
  private static boolean isRunning(String pid) {
    return ProcessHandle.of(Long.parseLong(pid)).flatMap(it -> it.info().command()).isPresent();
  }
}
