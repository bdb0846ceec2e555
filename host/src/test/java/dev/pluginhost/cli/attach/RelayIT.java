package dev.pluginhost.cli.attach;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The entry that {@code install} writes on a machine with Node. */
@Tag("needs-node")
class RelayIT {
  private static final long LONG_ID = 9007199254740993L;

  @RegisterExtension final World world = AgentWorlds.create();
  private final OnDemandHosts hosts = OnDemandHosts.of(world);
  private final FakeServer server = world.remote("a").set("hold");
  private final List<String> entry = new ArrayList<>();

  @BeforeEach
  void install() throws IOException {
    world.configure(World.configOf(server).<ObjectNode>set("permission", json("{'a_pid': 'ask'}")));
    assertThat(Jar.run(world, Jar.command(world, "install", "cursor")).exitCode()).isZero();
    JsonNode written =
        Json.parse(Files.readAllBytes(world.home.resolve(".cursor/mcp.json")))
            .at("/mcpServers/plugin-host");
    entry.add(written.path("command").asText());
    written.path("args").forEach(word -> entry.add(word.asText()));
  }

  @Test
  void aKilledHostCostsOnlyTheOpenCall() {
    JsonLines agent = attach();
    agent.send(call(LONG_ID, "{'name': 'a_hold', 'arguments': {'tag': 'cut'}}"));
    Wait.until(() -> server.runsOf("cut") == 1);

    hosts.kill();

    assertThat(Undelivered.in(Reply.in(agent.answerTo(LONG_ID))))
        .contains(Undelivered.MAY_HAVE_RUN);
    // The next host knows that this agent can be asked.
    agent.send(call(2, "{'name': 'a_pid'}"));
    JsonNode question = agent.await(line -> line.has("method") && line.has("id"));
    agent.send(JsonRpc.result(question.path("id"), json("{'action': 'decline'}")));
    agent.answerTo(2);
    assertThat(server.runsOf("cut")).isOne();
    assertThat(agent.received).filteredOn(line -> line.path("id").asLong() == 1).hasSize(1);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "The entry names Node itself there")
  void agentsThatStartTogetherTakeOneJvmInAllUntilTheirNodeIsGone() throws IOException {
    Path jvms = TestFiles.folder(world.root.resolve("jvms"));
    world.variables.put(
        "JAVA_TOOL_OPTIONS",
        "-XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput '-XX:LogFile=%s'"
            .formatted(jvms.resolve("%p.log")));

    Stream.generate(this::attach).limit(5).toList().forEach(agent -> agent.answerTo(1));
    assertThat(TestFiles.under(jvms)).hasSize(1);

    Path script = Program.folder(world.environment()).resolve("attach.sh");
    Files.writeString(script, Files.readString(script).replace("node='", "node='/gone"));
    assertThat(attach().answerTo(1).has("result")).isTrue();
  }

  @Test
  void whereNoHostCanBeSharedJavaServesTheAgent() {
    world.variables.put(
        "XDG_STATE_HOME", TestFiles.write(world.root.resolve("file"), "").toString());

    JsonLines agent = attach();

    agent.send(call(2, "{'name': 'a_echo', 'arguments': {'text': 'hi'}}"));
    assertThat(Agent.textOf(agent.answerTo(2))).isEqualTo("hi");
  }

  private JsonLines attach() {
    JsonLines agent = JsonLines.with(world, Jar.command(world).command(entry));
    agent.send(JsonRpc.request(1, "initialize", json("{'capabilities': {'elicitation': {}}}")));
    return agent;
  }

  private static JsonNode call(long id, String params) {
    return JsonRpc.request(id, "tools/call", json(params));
  }
}
