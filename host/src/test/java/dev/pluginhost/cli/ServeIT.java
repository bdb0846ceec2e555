package dev.pluginhost.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HostRecord;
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
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged jar as a process: how it starts, stops, and is killed. */
@EnabledOnOs(OS.LINUX)
class ServeIT {
  @RegisterExtension final World world = new World();

  @Test
  void withNothingConfiguredItSaysWhatToDoAndASecondHostGetsOneLine() {
    RunningHost host = world.startJar();
    Wait.until(() -> host.log().contains("plugin-host demo"));
    assertThat(host.log().lines()).allMatch(line -> line.matches("\\S+ INFO  .*"));

    World.Ran second =
        Jar.run(world, Jar.command(world, "serve", "--port", Integer.toString(host.port)));
    assertThat(second.exitCode()).isOne();
    assertThat(second.err())
        .hasLineCount(1)
        .contains("Cannot listen on " + host.url(), "plugin-host stop");

    assertThat(world.run("stop").exitCode()).isZero();
    assertThat(Wait.get(host.process().onExit()).exitValue()).isZero();
    assertThat(HostRecord.running(world.environment())).isEmpty();
  }

  @Test
  void whatAKilledHostLeavesIsReapedAndAStoppedOneLeavesNothing() {
    LocalFakeServer server = world.local("a");
    world.configure(server.set("stubborn").set("worker"));
    RunningHost killed = world.startJar();
    Agent agent = killed.agent();
    List<Long> orphans =
        List.of(
            Long.parseLong(agent.text("a_pid")), Long.parseLong(server.events("worker").get(0)));
    Wait.get(killed.process().destroyForcibly().onExit());
    assertThat(orphans).allMatch(LocalFakeServer::isAlive);

    RunningHost next = world.startJar();
    agent.moveTo(next);
    assertThat(agent.text("a_env", "name", "PLUGIN_HOST_TOKEN")).isEqualTo("<unset>");
    Wait.until(() -> orphans.stream().noneMatch(LocalFakeServer::isAlive));

    next.close();
    assertThat(
            Stream.of("start", "worker")
                .flatMap(kind -> server.events(kind).stream())
                .map(Long::parseLong))
        .hasSize(4)
        .noneMatch(LocalFakeServer::isAlive);
  }

  @Test
  void aServerThatStaysDownIsLoggedOnceWithItsSecretMasked() {
    LocalFakeServer server = world.local("a");
    ObjectNode config = World.configOf(server.set("refuse-start", "bad key private-key\u001b[2J"));
    config.withObject("/mcp/a/environment").put("API_KEY", "private-key");
    world.configure(config);
    RunningHost host = world.startJar();
    Wait.until(() -> server.events("start").size() >= 3);
    host.close();

    assertThat(host.log().lines().filter(line -> line.contains("Server \"a\"")))
        .singleElement()
        .asString()
        .contains("degraded", "code 3")
        .endsWith("bad key ***");
    assertThat(TestFiles.read(world.environment().state().resolve("logs/host-0.0.log")))
        .isEqualTo(host.log());
  }

  @Test
  void theCLocaleChangesNothing() {
    Path folder = world.root.resolve("josé 世界");
    LocalFakeServer server = world.local("a");
    ObjectNode config = World.configOf(server);
    config.withObject("/mcp/a/environment").put("WHO", "José").put("LC_ALL", "C.UTF-8");
    TestFiles.write(folder.resolve("opencode.json"), config.toString());
    world.variables.put("LC_ALL", "C");

    RunningHost host = world.startJar("--directory", folder.toString());
    Agent agent = host.agent();

    assertThat(
            List.of(
                agent.text("a_cwd"),
                agent.text("a_env", "name", "WHO"),
                agent.text("a_echo", "text", "🙂")))
        .containsExactly(folder.toString(), "José", "🙂");
    host.process().destroyForcibly();
    Wait.until(
        () -> server.running().isEmpty() && HostRecord.running(world.environment()).isEmpty());
  }

  @Test
  void theTokenIsGeneratedOnceForItsOwnerAndOpenListeningIsRefused() throws IOException {
    ProcessBuilder command = Jar.command(world, "token");
    command.environment().remove(Environment.TOKEN_VARIABLE);

    assertThat(Jar.run(world, command).out().strip())
        .hasSize(64)
        .isEqualTo(AccessToken.stored(world.environment()).value());
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(world.environment().state().resolve("token.json"))))
        .isEqualTo("rw-------");
    assertThat(
            Jar.run(world, Jar.command(world, "serve", "--hostname", "0.0.0.0", "--no-auth")).err())
        .contains("loopback only");
  }

  @Test
  void foldersThatCannotBeWrittenCostOneWarningEach() {
    world.configure(world.local("a"), world.local("b"));
    // Unlike a mode, a file in the folder's place stops root too.
    TestFiles.write(world.environment().state(), "");
    TestFiles.write(world.environment().cache(), "");
    RunningHost host = world.startJar();

    assertThat(host.agent().text("a_echo", "text", "hi")).isEqualTo("hi");
    host.awaitState("b", "connected");
    host.close();

    assertThat(host.log().lines().filter(line -> !line.contains(" INFO ")))
        .hasSize(2)
        .allMatch(line -> line.contains("Cannot write in"));
  }
}
