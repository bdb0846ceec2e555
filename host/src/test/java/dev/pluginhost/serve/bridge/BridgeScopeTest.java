package dev.pluginhost.serve.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.plugin.jar.PluginJars;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeProxy;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.RemoteFakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BridgeScopeTest {
  private static final String SCOPE = "/api/bridge/one";

  @RegisterExtension final World world = new World();
  private RunningHost host;

  @Test
  void serversRunWithTheEnvironmentAndDirectoryOfTheOpenCodeThatAsked() {
    LocalFakeServer server = world.local("a");
    Path elsewhere = TestFiles.folder(world.root.resolve("other project"));
    host = world.start();
    ObjectNode registration = registration(server).put("directory", elsewhere.toString());
    registration.withObject("environment").put("WINDOW", "second {env:HOME}");

    register(SCOPE, registration);
    Agent openCode = host.agent(SCOPE + "/mcp/a");

    assertThat(openCode.text("env", "name", "WINDOW")).isEqualTo("second {env:HOME}");
    assertThat(openCode.text("cwd")).isEqualTo(elsewhere.toString());
    assertThat(openCode.server.path("instructions").asText()).isEqualTo("Be kind.");
  }

  @Test
  void scopesThatAgreeShareAProcessUntilTheLastHasClosed() {
    LocalFakeServer server = world.local("a");
    host = world.start();
    register(SCOPE, registration(server));
    register("/api/bridge/two", registration(server));
    String pid = host.agent(SCOPE + "/mcp/a").text("pid");

    assertThat(host.send("DELETE", SCOPE, "").statusCode()).isEqualTo(204);
    assertThat(host.send("POST", SCOPE + "/mcp/a", "{}").statusCode()).isEqualTo(410);
    assertThat(host.agent("/api/bridge/two/mcp/a").text("pid")).isEqualTo(pid);

    host.send("DELETE", "/api/bridge/two", "");
    Wait.until(() -> server.running().isEmpty());
  }

  @Test
  void aScopePastTheLimitIsRefusedAndTheOthersGoOn() {
    world.configure(TestFiles.json("{'pluginHost': {'maxProjects': 1}}"));
    host = world.start();
    ObjectNode registration = registration(world.remote("a"));
    register(SCOPE, registration);

    assertThat(host.send("PUT", "/api/bridge/two", registration.toString()).body())
        .contains("maxProjects");

    register(SCOPE, registration);
    assertThat(host.agent(SCOPE + "/mcp/a").text("echo", "text", "hi")).isEqualTo("hi");
  }

  @Test
  void rulesApplyToOtherAgentsInTheSameDirectoryButNotToOpenCode() {
    RemoteFakeServer server = world.remote("a");
    ObjectNode config = World.configOf(server);
    config.putObject("permission").put("a_echo", "deny");
    world.configure(config);
    host = world.start();

    register(SCOPE, registration(server));

    assertThat(host.agent(SCOPE + "/mcp/a").text("echo", "text", "hi")).isEqualTo("hi");
    assertThat(host.agent().toolNames()).contains("a_pid").doesNotContain("a_echo");
  }

  @Test
  void javaPluginsReachOpenCodeAndJavaScriptPluginsAreLeftToIt() throws IOException {
    RemoteFakeServer server = world.remote("a");
    host = world.start();
    Path project = TestFiles.folder(world.root.resolve("other"));
    Path plugins = TestFiles.folder(project.resolve(".opencode/plugins"));
    TestFiles.write(plugins.resolve("guard.js"), "export const Guard = async () => ({})");
    String plugin =
        """
        public List<Tool> tools() {
          return List.of(Tool.of("greet", "Greets", Map.of("type", "object"), call -> ToolResult.text("hello")));
        }
        public Map<String, ServerEntry> servers() {
          return Map.of("added", ServerEntry.remote("%s"));
        }
        """
            .formatted(server.url());
    TestFiles.write(
        plugins.resolve("java.jar"), PluginJars.jar(PluginJars.plugin(world.root, plugin)));
    ObjectNode registration = registration(server).put("directory", project.toString());

    Wait.until(() -> register(SCOPE, registration).path("pluginTools").asInt() == 1);

    assertThat(register(SCOPE, registration).path("servers"))
        .extracting(item -> item.path("name").asText() + " " + item.path("fromPlugin"))
        .containsExactly("a false", "added true");
    assertThat(host.agent(SCOPE + "/plugins").toolNames()).containsExactly("greet");
    assertThat(host.agent(SCOPE + "/plugins").text("greet")).isEqualTo("hello");
    assertThat(host.api("/api/plugin?scope=one").path("data").toString())
        .contains("java.jar")
        .doesNotContain("guard");
  }

  @Test
  void whatTheHostCannotServeIsLeftToOpenCode() {
    FakeServer wantsLogin = world.remote("login").set("bearer", "a-token");
    FakeServer down = world.remote("down");
    down.goDown();
    host = world.start();
    ObjectNode registration = registration(wantsLogin, down);
    ObjectNode servers = registration.withObject("servers");
    servers.set(
        "own-key",
        wantsLogin.entry().set("headers", Json.object().put("Authorization", "Bearer old")));
    servers.set("no-oauth", wantsLogin.entry().put("oauth", false));
    servers.set("scheme", down.entry().put("url", "gopher://127.0.0.1/"));
    servers.set("loop", down.entry().put("url", host.url() + "/mcp"));

    Wait.untilAsserted(
        () ->
            assertThat(register(SCOPE, registration).path("servers"))
                .noneMatch(item -> item.path("status").asText().equals("pending"))
                .filteredOn(item -> item.path("declined").asBoolean())
                .extracting(item -> item.path("name").asText())
                .containsExactly("login", "loop", "scheme"));
  }

  @Test
  void settingsThatOpenCodeDropsAreReadFromTheFilesAndABrokenFileStopsNothing() {
    RemoteFakeServer server = world.remote("a");
    Path project = TestFiles.folder(world.root.resolve("other"));
    TestFiles.write(project.resolve("opencode.jsonc"), "{ broken");
    TestFiles.write(
        project.resolve("opencode.json"),
        "{\"mcp\": {\"a\": {\"pluginHost\": {\"idleStop\": 1}}, \"unused\": %s}}"
            .formatted(server.entry()));
    host = world.start();
    ObjectNode registration = registration(server).put("directory", project.toString());

    Wait.untilAsserted(
        () ->
            assertThat(register(SCOPE, registration).path("servers"))
                .extracting(item -> item.path("name").asText() + " " + item.path("status").asText())
                .containsExactly("a idle"));
  }

  @Test
  void commandsInOpenCodesDirectorySeeItsServers() {
    world.write("opencode.json", "{\"permission\": {\"adopted_ehco\": \"deny\"}}");
    host = world.start();
    register(SCOPE, registration(world.remote("adopted")));

    assertThat(world.run("mcp", "list").out()).contains("adopted");
    assertThat(world.run("doctor").out()).contains("ok      server adopted", "\"adopted_echo\"?");
  }

  @Test
  void aRegistrationThatCannotBeUsedIsRefusedByName() {
    host = world.start();
    Map.of(
            "install opencode", registration().put("protocol", 2),
            "directory", registration().put("directory", "relative"),
            "servers", registration().put("servers", 1))
        .forEach(
            (word, registration) -> {
              HttpResponse<String> response = host.send("PUT", SCOPE, registration.toString());
              assertThat(response.statusCode()).isEqualTo(400);
              assertThat(response.body()).contains(word);
            });
  }

  @Test
  void aRemoteServerIsReachedThroughTheProxyOfTheOpenCodeThatAsked() {
    RemoteFakeServer server = world.remote("a");
    FakeProxy proxy = world.closeLater(new FakeProxy(URI.create(server.url()).getPort()));
    host = world.start();
    ObjectNode registration = registration(server);
    registration.withObject("/servers/a").put("url", "http://mcp.invalid/mcp");
    registration.withObject("environment").put("HTTP_PROXY", proxy.address());

    register(SCOPE, registration);

    assertThat(host.agent(SCOPE + "/mcp/a").text("echo", "text", "hi")).isEqualTo("hi");
    assertThat(proxy.requests.get(0)).startsWith("POST http://mcp.invalid/mcp ");
  }

  private ObjectNode registration(FakeServer... servers) {
    ObjectNode registration =
        Json.object().put("protocol", 1).put("directory", world.project.toString());
    registration.set("environment", PlainJson.tree(world.variables));
    registration.putObject("defaults");
    return registration.set("servers", World.configOf(servers).path("mcp"));
  }

  private JsonNode register(String scope, ObjectNode registration) {
    HttpResponse<String> response = host.send("PUT", scope, registration.toString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return JsonLines.parse(response.body());
  }
}
