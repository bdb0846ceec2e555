package dev.pluginhost.cli.attach;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.OnDemandHosts;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.process.ProcessId;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How {@code attach} comes by a host when none is running. */
class OnDemandIT {
  @RegisterExtension final World world = AgentWorlds.create();

  @Test
  void agentsThatStartTogetherStartOneJvmAndShareItsServer() {
    OnDemandHosts hosts = OnDemandHosts.of(world);
    world.configure(world.remote("a"));
    Path jvms = TestFiles.folder(world.root.resolve("jvms"));
    world.variables.put(
        "JAVA_TOOL_OPTIONS",
        "-XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput '-XX:LogFile=%s'"
            .formatted(jvms.resolve("%p.log")));

    List<JsonLines> agents =
        Stream.generate(() -> JsonLines.with(world, Jar.command(world, "attach")))
            .limit(4)
            .peek(OnDemandIT::ask)
            .toList();

    agents.forEach(agent -> assertThat(Agent.textOf(agent.answerTo(2))).isEqualTo("hi"));
    assertThat(hosts.running()).hasSize(1);
    assertThat(TestFiles.under(jvms)).hasSize(agents.size() + 1);
  }

  @Test
  void theHostOutlivesAnAgentThatEndsAllItsDescendantsAndLeavesTheJarFree() throws IOException {
    OnDemandHosts hosts = OnDemandHosts.of(world);
    world.configure(world.remote("a"));
    Path download = Files.copy(Jar.PATH, world.root.resolve("download.jar"));
    Process attach = Jar.command(world, download, "attach").start();
    world.closeLater(attach::destroyForcibly);
    JsonLines agent = new JsonLines(attach.getInputStream(), attach.getOutputStream());
    ask(agent);
    agent.answerTo(2);
    ProcessId host = hosts.only();

    attach.descendants().forEach(ProcessHandle::destroyForcibly);
    attach.toHandle().destroyForcibly();

    // Had the host inherited this pipe, it would not end.
    attach.getErrorStream().transferTo(OutputStream.nullOutputStream());
    Wait.get(attach.onExit());
    TestFiles.delete(download);
    assertThat(world.run("mcp", "list", "--directory", ".").out()).contains("a");
    assertThat(hosts.only()).isEqualTo(host);
  }

  @Test
  void theAgentThatStartsTheHostCannotSwitchOffCertificateChecksForOthers() {
    OnDemandHosts.of(world);
    world.configure(world.local("a"));
    ProcessBuilder start = Jar.command(world, "start");
    start.environment().put("NODE_TLS_REJECT_UNAUTHORIZED", "0");
    assertThat(Jar.run(world, start).exitCode()).isZero();

    String arguments = "{\"name\": \"NODE_TLS_REJECT_UNAUTHORIZED\"}";
    assertThat(world.run("call", "a_env", arguments, "--directory", ".").out()).contains("<unset>");
  }

  @Test
  void aHostThatCannotStartSaysWhy() {
    // The host cannot take this lock, and attach has no use for it.
    TestFiles.folder(world.environment().state().resolve("on-demand.lock"));

    World.Ran ran = Jar.run(world, Jar.command(world, "start"));

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.err()).hasLineCount(1).contains("ended with exit code 1", "on-demand.lock");
  }

  @Test
  void whereNoFileCanBeWrittenAttachServesItsAgentItselfAndTrustsNoFolder() {
    FakeServer untrusted = world.remote("own");
    world.configure(world.remote("a"));
    TestFiles.write(world.project.resolve("opencode.json"), World.configOf(untrusted).toString());
    // Unlike a mode, a file in the folder's place stops root too.
    TestFiles.write(world.environment().state(), "");
    TestFiles.write(world.environment().cache(), "");
    ProcessBuilder attach = Jar.command(world, "attach");
    attach.environment().remove(Environment.TOKEN_VARIABLE);

    JsonLines agent = JsonLines.with(world, attach);
    ask(agent);

    assertThat(Agent.textOf(agent.answerTo(2))).isEqualTo("hi");
    agent.send(JsonRpc.request(3, "tools/list", Json.object()));
    assertThat(agent.answerTo(3).toString()).contains("a_echo").doesNotContain("own_echo");
  }

  private static void ask(JsonLines agent) {
    JsonNode call = TestFiles.json("{'name': 'a_echo', 'arguments': {'text': 'hi'}}");
    agent.send(JsonRpc.request(1, "initialize", Json.object()));
    agent.send(JsonRpc.request(2, "tools/call", call.deepCopy()));
  }
}
