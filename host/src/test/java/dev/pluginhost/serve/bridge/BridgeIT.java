package dev.pluginhost.serve.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HostRecord;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.OnDemandHosts;
import dev.pluginhost.testing.RemoteFakeServer;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.process.ProcessId;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The installed bridge and the packaged host, under a script that plays OpenCode. */
@Tag("needs-node")
class BridgeIT {
  private static final Path WINDOW =
      TestFiles.PROJECT_ROOT.resolve("host/src/test/resources/dev/pluginhost/bridge/window.mjs");

  @RegisterExtension final World world = new World();
  private final OnDemandHosts hosts = OnDemandHosts.of(world);
  private long lastId;

  @BeforeEach
  void install() {
    assertThat(Jar.run(world, Jar.command(world, "install", "opencode")).exitCode()).isZero();
    world.write("package.json", "{\"type\": \"module\"}");
  }

  @Test
  void twoWindowsThatStartAtOnceShareOneHostAndOneServerThroughEveryLoss() throws IOException {
    LocalFakeServer server = world.local("a");
    ObjectNode mcp = Json.object().set("a", server.entry().put("timeout", 50_000));
    mcp.set("off", server.entry().put("enabled", false));
    JsonLines first = open(mcp);
    JsonLines second = open(mcp);

    assertThat(text(first, "pid")).isEqualTo(text(second, "pid"));
    assertThat(server.events("start")).hasSize(1);
    assertThat(hosts.running()).extracting(HostRecord::port).containsExactly(hosts.port);
    assertThat(entries(first).path("off")).isEqualTo(mcp.path("off"));
    assertThat(entries(first).at("/a/timeout").asInt()).isEqualTo(50_000);
    assertThat(entries(first).toString()).doesNotContain(World.TOKEN);
    first.send(command("echo").set("headers", Json.object().put("Authorization", "Bearer wrong")));
    assertThat(first.answerTo(lastId).path("status").asInt()).isEqualTo(403);

    server.goDown();
    first.await(line -> line.at("/toast/message").asText().contains("\"a\" is degraded"));
    server.comeUp();
    assertThat(text(first, "echo")).isEqualTo("hi");
    first.await(line -> line.at("/toast/variant").asText().equals("success"));

    server.set("hold");
    first.send(command("hold"));
    Wait.until(() -> server.runsOf("hold") == 1);
    hosts.kill();
    assertCutOff(first.answerTo(lastId));
    server.clear("hold");
    assertThat(text(first, "pid")).isEqualTo(text(second, "pid"));
    assertThat(server.runsOf("hold")).isEqualTo(1);

    server.set("hold");
    first.send(command("hold").set("args", Json.object().put("stream", true)));
    first.await(line -> line.path("streaming").asText().equals("tools/call"));
    hosts.kill();
    assertCutOff(first.answerTo(lastId));
    server.clear("hold");
    assertThat(text(first, "echo")).isEqualTo("hi");

    first.close();
    second.close();
    Wait.until(() -> server.running().isEmpty());
  }

  @Test
  void aServerThatHasNeverConnectedFailsWithItsCauseAndComesBackByItself() throws IOException {
    LocalFakeServer server = world.local("a");
    server.goDown();
    JsonLines window = open(Json.object().set("a", server.entry()));

    window.send(command("echo"));
    assertThat(window.answerTo(lastId).at("/error/message").asText())
        .contains("the process exited", "plugin-host keeps trying");

    server.comeUp();
    assertThat(handedBack(window, "a").path("url").asText()).contains("/mcp/a");
    assertThat(text(window, "echo")).isEqualTo("hi");
  }

  @Test
  void serversThatNeedALoginStayWithOpenCodeAndSoDoesAllWhenTheHostIsLost() {
    RemoteFakeServer open = world.remote("a");
    ObjectNode mcp = Json.object().set("a", open.entry());
    mcp.set("asks", world.remote("asks").set("bearer", "a-token").entry());
    mcp.set("configured", open.entry().set("oauth", Json.object().put("clientId", "id")));
    mcp.set("logged-in", open.entry());
    TestFiles.write(
        world.home.resolve(".local/share/opencode/mcp-auth.json"),
        "{\"logged-in\": {\"tokens\": {}}}");

    TestFiles.write(world.project.resolve("named.json"), "{\"theme\": \"for everybody\"}");
    world.variables.put("OPENCODE_CONFIG", "named.json");
    world.variables.put("OPENCODE_CONFIG_CONTENT", "{\"model\": \"for one run\"}");

    JsonLines window = open(mcp);

    assertThat(text(window, "echo")).isEqualTo("hi");
    assertThat(configForOtherAgents()).contains("for everybody").doesNotContain("for one run");
    assertThat(entries(window).path("configured")).isEqualTo(mcp.path("configured"));
    assertThat(entries(window).path("logged-in")).isEqualTo(mcp.path("logged-in"));
    assertThat(handedBack(window, "asks")).isEqualTo(mcp.path("asks"));

    TestFiles.write(Program.argumentFile(world.environment()), "-jar gone.jar");
    hosts.kill();
    window.send(command("echo"));

    assertThat(handedBack(window, "a")).isEqualTo(open.entry());
    assertThat(toasts(window)).singleElement().asString().contains("gone.jar");
    assertThat(open.runsOf("echo")).isEqualTo(1);
  }

  @Test
  void withoutJavaOpenCodeKeepsItsEntriesAndWarnsOnce() {
    Path record = Program.folder(world.environment()).resolve("installed.json");
    TestFiles.write(
        record, JsonLines.parse(TestFiles.read(record)).put("java", "/gone/java").toString());
    world.variables.remove("JAVA_HOME");
    world.variables.put("PATH", world.root.toString());
    ObjectNode mcp = Json.object().set("a", world.local("a").entry());

    JsonLines window = open(mcp);

    assertThat(entries(window)).isEqualTo(mcp);
    assertThat(toasts(window)).singleElement().asString().contains("there is no Java");
  }

  @Test
  @Tag("slow")
  void anOpenWindowGoesOnWithTheUpgradedHost() throws IOException {
    LocalFakeServer server = world.local("a");
    JsonLines window = open(Json.object().set("a", server.entry()));
    server.set("hold");
    window.send(command("hold"));
    Wait.until(() -> server.runsOf("hold") == 1);
    ProcessId old = hosts.only();

    Path newer = Files.copy(Jar.PATH, world.root.resolve("newer.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(newer)) {
      Files.writeString(jar.getPath("next-release"), "");
    }
    ProcessBuilder upgrade =
        Jar.command(world).command(Jar.JAVA, "-jar", newer.toString(), "install", "opencode");
    assertThat(Jar.run(world, upgrade).out()).contains("ends as soon as");
    server.clear("hold");

    assertThat(Agent.textOf(window.answerTo(lastId))).isEqualTo("ran hold");
    Wait.until(() -> !old.isAlive());
    assertThat(text(window, "echo")).isEqualTo("hi");
    assertThat(server.running()).hasSize(1);
    assertThat(hosts.running()).extracting(HostRecord::port).containsExactly(hosts.port);
    assertThat(toasts(window)).isEmpty();
  }

  private static void assertCutOff(JsonNode answer) {
    assertThat(Agent.failureOf(answer)).contains("may have run");
    assertThat(Undelivered.in(Reply.in(answer))).contains(Undelivered.MAY_HAVE_RUN);
  }

  private String configForOtherAgents() {
    HostClient host =
        HostClient.find(world.environment(), new AccessToken(World.TOKEN)).orElseThrow();
    return TestFiles.unchecked(() -> host.ambient(world.project).get("/api/config")).toString();
  }

  private JsonLines open(ObjectNode mcp) {
    Path plugin = world.configFolder.resolve("plugins/plugin-host.js");
    ProcessBuilder node =
        new ProcessBuilder(
            "node", WINDOW.toAbsolutePath().toString(), plugin.toString(), mcp.toString());
    node.directory(world.project.toFile()).environment().clear();
    node.environment().putAll(world.variables);
    node.environment().put("OPENCODE_PID", UUID.randomUUID().toString());
    node.environment().put(Environment.TOKEN_VARIABLE, World.TOKEN);
    return JsonLines.with(world, node);
  }

  private ObjectNode command(String tool) {
    ObjectNode command = Json.object().put("id", ++lastId).put("server", "a").put("tool", tool);
    command.putObject("args").put("text", "hi").put("tag", tool);
    return command;
  }

  private String text(JsonLines window, String tool) {
    window.send(command(tool));
    return Agent.textOf(window.answerTo(lastId));
  }

  private static JsonNode entries(JsonLines window) {
    return window.await(line -> line.has("mcp")).path("mcp");
  }

  private static JsonNode handedBack(JsonLines window, String server) {
    return window.await(line -> line.at("/added/name").asText().equals(server)).at("/added/config");
  }

  private static List<String> toasts(JsonLines window) {
    return window.received.stream()
        .filter(line -> line.has("toast"))
        .map(line -> line.at("/toast/message").asText())
        .toList();
  }
}
