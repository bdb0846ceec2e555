package dev.pluginhost.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged jar among batch files, drive letters and locked files. */
@EnabledOnOs(OS.WINDOWS)
class WindowsIT {
  @RegisterExtension final World world = new World();

  @Test
  void aServerBehindABatchFileRecoversBesideATypeScriptPluginAndEndsWithItsEntry() {
    LocalFakeServer server = world.local("a");
    server.set("stubborn");
    onThePath(
        "serve-a.cmd",
        server.command().stream().map(word -> '"' + word + '"').collect(joining(" ")));
    ObjectNode config = Json.object();
    config.withObject("/mcp/a").put("type", "local").putArray("command").add("serve-a");
    world.configure(config);
    world.write("lib/greet.ts", "export const greet = (name: string): string => `hello ${name}`");
    Path plugin =
        world.write(
            "plugins/where.ts",
            """
            import { execSync } from 'node:child_process'
            import { fileURLToPath } from 'node:url'
            import { greet } from '../lib/greet'
            const execute = async () =>
              [greet(process.platform), fileURLToPath(import.meta.url), execSync('echo ran')].join('\\n')
            export const Where = async () => ({ tool: { where: { description: 'Where', args: {}, execute } } })
            """);
    RunningHost host = world.startJar();
    Agent agent = host.agent();

    assertThat(agent.text("where").lines())
        .containsExactly("hello win32", plugin.toString(), "ran");
    List<String> tools = agent.toolNames();
    agent.text("a_pid");
    server.kill();
    Wait.until(() -> server.events("start").size() == 2);
    assertThat(agent.text("a_echo", "text", "é 日本", "tag", "once")).isEqualTo("é 日本");
    assertThat(server.runsOf("once")).isOne();
    assertThat(agent.toolNames()).isEqualTo(tools);

    assertThat(server.running()).hasSize(1);
    world.configure(Json.object());
    Wait.until(() -> server.running().isEmpty());
  }

  @Test
  void theLauncherBuildsOnlyAStaleJarAndLeavesItFree() throws IOException {
    Path checkout = TestFiles.folder(world.root.resolve("my checkout (1)"));
    Path launcher =
        Files.copy(
            TestFiles.PROJECT_ROOT.resolve("plugin-host.cmd"), checkout.resolve("plugin-host.cmd"));
    Path source = TestFiles.write(checkout.resolve("host/src/main/A.java"), "");
    Path jar = TestFiles.folder(checkout.resolve("host/target")).resolve("plugin-host.jar");
    onThePath("mvn.cmd", "copy /y \"%s\" host\\target\\plugin-host.jar".formatted(Jar.PATH));
    world.variables.put("JAVA_HOME", System.getProperty("java.home"));

    assertThat(version(launcher).err()).contains("building");
    Files.setLastModifiedTime(
        TestFiles.write(checkout.resolve("host/src/test/B.java"), ""), after(jar));
    assertThat(version(launcher).err()).isEmpty();

    Process serving = Jar.command(world).command(launcher.toString(), "serve", "--stdio").start();
    world.closeLater(() -> Wait.get(serving.onExit()));
    world.closeLater(serving.getOutputStream());
    assertThat(serving.errorReader().readLine()).contains("INFO");
    Files.setLastModifiedTime(source, after(jar));
    assertThat(version(launcher).err()).contains("building");
    assertThat(TestFiles.under(checkout.resolve(".running"))).hasSize(2);
  }

  private World.Ran version(Path launcher) {
    World.Ran ran = Jar.run(world, Jar.command(world).command(launcher.toString(), "--version"));
    assertThat(ran.out()).as(ran.err()).startsWith("plugin-host ");
    return ran;
  }

  private static FileTime after(Path file) throws IOException {
    return FileTime.from(Files.getLastModifiedTime(file).toInstant().plusMillis(10));
  }

  private void onThePath(String name, String line) {
    Path file = TestFiles.write(world.root.resolve("my bin").resolve(name), "@" + line + "\r\n");
    world.variables.keySet().removeIf("PATH"::equalsIgnoreCase);
    world.variables.put("Path", file.getParent() + ";" + System.getenv("PATH"));
  }
}
