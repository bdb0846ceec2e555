package dev.pluginhost.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HostRecord;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.process.ProcessId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CommandLineTest {
  @RegisterExtension final World world = new World();
  private final FakeServer server = world.remote("a");

  @Test
  void serversAreShownAndSteered() {
    world.configure(server);
    world.start().awaitState("a", "connected");

    assertThat(world.run("mcp", "list").out()).containsPattern("a +connected +13 +0");
    assertThat(world.run("mcp", "restart", "a", "--json").json().at("/status/restarts").asInt())
        .isOne();
    assertThat(world.run("mcp", "disconnect", "a").out()).contains("disabled");
    assertThat(world.run("tools").out()).doesNotContain("a_echo");

    server.goDown();
    World.Ran down = world.run("mcp", "connect", "a");
    assertThat(down.exitCode()).isOne();
    assertThat(down.out()).contains("degraded", "was not reached");
    assertThat(world.run("mcp", "logs", "nobody").err())
        .isEqualToIgnoringNewLines("plugin-host: MCP server not found: nobody. Choose from: a");
  }

  @Test
  void theListSaysWhenAnEditWasRejected() {
    world.configure(server);
    world.start().awaitState("a", "connected");

    world.write("opencode.json", "{ \"mcp\": ");

    Wait.untilAsserted(
        () ->
            assertThat(world.run("mcp", "list").err())
                .contains("last good config", "opencode.json"));
  }

  @Test
  void anAgentsNameMayHaveCapitals() {
    assertThat(world.run("uninstall", "OpenCode").exitCode()).isZero();
  }

  @Test
  void toolsAreListedAndCalled() {
    world.configure(server);
    world.start();

    assertThat(world.run("tools").out()).containsPattern("a_echo +The echo tool");
    assertThat(world.run("call", "a_echo", "{\"text\": \"é\\u001b[2J\"}").out())
        .isEqualToIgnoringNewLines("é");
    assertThat(world.run("call", "a_rpc_error").err()).contains("no such invoice");
    assertThat(world.run("call", "a_echo", "{oops").exitCode()).isEqualTo(2);
  }

  @Test
  void commandsActOnAnAgentsUntrustedProjectAndOpenNoOther() {
    world.configure(server);
    RunningHost host = world.startWithoutProject();
    assertThat(world.run("mcp", "restart", "a").err()).contains("no project open", "--directory");

    Agent agent = agentInProject(host);
    assertThat(agent.toolNames()).contains("a_echo");

    assertThat(world.run("mcp", "disconnect", "a").out()).contains("disabled");
    assertThat(agent.tools()).isEmpty();
    assertThat(host.api("/api/project").path("data")).hasSize(1);
    assertThat(server.events("initialize")).hasSize(1);
  }

  @Test
  void whatIsSkippedForLackOfTrustIsNamed() {
    assertThat(world.run("config").err()).isEmpty();
    String file = TestFiles.write(world.project.resolve("opencode.json"), "{}").toString();
    assertThat(world.run("config").err()).contains(file, "plugin-host trust");
    assertThat(world.run("doctor").out()).contains(file, "plugin-host trust");

    Agent agent = agentInProject(world.startWithoutProject());
    assertThat(agent.text("host_status")).contains("is not trusted", "opencode.json");
    assertThat(world.run("doctor").out()).containsOnlyOnce(file);

    world.run("trust");
    assertThat(world.run("config").err()).isEmpty();
  }

  @Test
  void configAndDoctorDoWithoutAHostThatHasAnotherToken() {
    world.configure(server);
    world.start();

    for (String command : List.of("config", "doctor")) {
      World.Ran ran = world.runWithToken("another-token-0123456789", command);
      assertThat(ran.exitCode()).as(ran.err()).isZero();
      assertThat(ran.err()).contains("without the running host", "does not know this token");
    }
  }

  @Test
  void withoutAHostOneLineSaysSo() {
    World.Ran ran = world.run("mcp", "restart", "a");

    assertThat(ran.exitCode()).isEqualTo(3);
    assertThat(ran.err()).hasLineCount(1).contains("plugin-host serve");
  }

  @Test
  void noSecretGoesToAPortWhoseHolderCannotProveThatItKnowsTheToken() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    HttpServer squatter =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    squatter.createContext(
        "/",
        exchange -> {
          seen.add(exchange.getRequestURI() + " " + exchange.getRequestHeaders().entrySet());
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("{\"proof\": \"trust me\"}".getBytes(UTF_8));
          exchange.close();
        });
    squatter.start();
    world.closeLater(() -> squatter.stop(0));
    HostRecord record =
        new HostRecord(ProcessId.current(), "127.0.0.1", squatter.getAddress().getPort(), "1");

    assertThatThrownBy(() -> HostClient.connect(record, new AccessToken(World.TOKEN)))
        .hasMessageContaining("does not know this token");
    assertThat(seen).singleElement().asString().doesNotContain(World.TOKEN);
  }

  @Test
  void configShowsOriginsWithAndWithoutAHostAndNeverWrites() {
    String text =
        "{\"mcp\": {\"a\": {\"url\": \""
            + server.entry().path("url").asText()
            + "\",\n\"headers\": {\"X-Key\": \"{env:MINE}\"}}}}";
    Path file = world.write("opencode.json", text);
    world.variables.put("MINE", "private-key");
    String alone = world.run("config").out();
    world.start();

    assertThat(alone)
        .containsPattern("mcp.a.headers.X-Key +\"\\{env:MINE}\" +" + Pattern.quote(file + ":2"))
        .isEqualTo(world.run("config").out());
    assertThat(TestFiles.read(file)).isEqualTo(text);
  }

  @Test
  void doctorTriesEverythingAndSaysHowToMendEachFault() {
    ObjectNode config = World.configOf(server, world.remote("locked").set("bearer", "x"));
    config
        .withObject("/mcp")
        .setAll(
            TestFiles.json(
                "{'absent': {'command': ['no-such-program']}, 'broken': {'type': 'local'}, 'off': {'command': ['x'], 'enabled': false}}"));
    world.configure(config);
    world.write("plugins/bad.jar", "not a jar");

    World.Ran ran = world.run("doctor");

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.out())
        .contains(
            "ok      server a: 13 tools",
            "Install the program",
            "Correct its entry",
            "fault   server locked",
            "ok      server off: switched off",
            "bad.jar");
  }

  @Test
  void helpVersionAndCompletionKnowEveryCommand() {
    assertThat(world.run("--help").out()).contains("serve", "doctor", "Exit codes");
    assertThat(world.run("mcp", "list", "--help").out()).contains("--json");
    assertThat(world.run("--version").out()).startsWith("plugin-host ");
    assertThat(world.run("completion").out()).contains("disconnect", "--stdio");
    assertThat(world.run().exitCode()).isEqualTo(2);
  }

  private Agent agentInProject(RunningHost host) {
    return host.agent(
        "/mcp?ambient=true&directory=" + HostClient.segment(world.project.toString()));
  }
}
