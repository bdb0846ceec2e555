package dev.pluginhost.released;

import static dev.pluginhost.released.ReleasedHome.CACHE;
import static dev.pluginhost.released.ReleasedHome.DATA;
import static dev.pluginhost.released.ReleasedHome.DIARY;
import static dev.pluginhost.released.ReleasedHome.OBSERVED;
import static dev.pluginhost.released.ReleasedHome.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Today's host opens what release 0.1.0 stored, and runs what was compiled against it. No server of
 * that time can be started, so whatever is listed comes from the files.
 */
class ReleasedStateIT {
  @RegisterExtension final World world = new World();
  private final ReleasedHome home = new ReleasedHome(world);

  @Test
  void cataloguesGiveEveryListAsItWas() {
    RunningHost host = world.start();
    host.api("/api/plugin?wait=true&" + in("shop"));
    Agent agent = host.agent("/mcp?" + in("shop"));

    assertThat(agent.tools())
        .containsExactlyElementsOf(
            OBSERVED
                .path("lists")
                .path("tools/list")
                .path("tools")
                .valueStream()
                .filter(tool -> !tool.path("name").asText().equals("host_status"))
                .toList());
    for (String method : List.of("prompts/list", "resources/list", "resources/templates/list")) {
      assertThat(agent.result(method, TestFiles.json("{}")))
          .isEqualTo(OBSERVED.path("lists").path(method));
    }
    assertThat(host.agent("/mcp/notes?" + in("shop")).server.path("instructions").asText())
        .isEqualTo("Read before you write.");
  }

  /** By these digests an agent from before the upgrade learns whether its lists have changed. */
  @Test
  void anUnchangedListKeepsItsNameAndDigest() {
    String memory = CACHE + "catalogue/scope-" + home.keys.scope("project", "shop") + ".json";
    JsonNode before = home.json(memory);
    ObjectNode withoutPrompts = before.deepCopy();
    withoutPrompts.withObject("/listDigests").remove("prompts of all");
    TestFiles.write(home.path(memory), withoutPrompts.toString());

    RunningHost host = world.start();
    host.api("/api/plugin?wait=true&" + in("shop"));
    host.agent("/mcp?" + in("shop")).result("prompts/list", TestFiles.json("{}"));

    String digest = "/listDigests/prompts of all";
    Wait.untilAsserted(
        () ->
            assertThat(home.json(memory).at(digest).asText())
                .isEqualTo(before.at(digest).asText()));
  }

  @ParameterizedTest
  @CsvSource({"shop, false", "downloads, true"})
  void aProjectTrustedOrNotFindsItsMemory(String directory, boolean ambient) {
    Path hang = TestFiles.write(home.path(directory + "/hang"), "");

    assertThatItListsAPluginThatIsLoading(world.start(), in(directory) + "&ambient=" + ambient);
    TestFiles.delete(hang);
  }

  /** It registers as the released bridge does, which an OpenCode may still be running. */
  @Test
  void aBridgeScopeFindsItsMemory() {
    Path hang = TestFiles.write(home.path("blog/hang"), "");
    ObjectNode registration = TestFiles.json("{'protocol': 1, 'defaults': {}, 'servers': {}}");
    registration.put("directory", home.path("blog").toString());
    world.variables.forEach(registration.putObject("environment")::put);
    RunningHost host = world.start();

    CompletableFuture<HttpResponse<String>> registered =
        CompletableFuture.supplyAsync(
            () -> host.send("PUT", "/api/bridge/window", registration.toString()));

    assertThatItListsAPluginThatIsLoading(host, "scope=window");
    TestFiles.delete(hang);
    assertThat(Wait.get(registered).statusCode()).isEqualTo(200);
  }

  @Test
  void aPluginWhoseFilesLoadedThenIsDegradedAndNotFailed() {
    TestFiles.write(home.path("shop/fail"), "");
    // In a project of the host's own, the plugin would load today.
    RunningHost host = world.startWithoutProject();

    assertThat(stateOfDiary(host, "wait=true&" + in("shop"))).isEqualTo("degraded");
  }

  @Test
  void aKnownGuardThatCannotLoadBlocksCallsInANewProject() {
    TestFiles.write(world.project.resolve("fail"), "");

    String call = "{\"tool\": \"bash\", \"args\": {}}";
    JsonNode answer = parse(world.start().send("POST", "/api/hooks/before", call).body());

    assertThat(answer.path("decision").asText()).isEqualTo("block");
    assertThat(answer.path("reason").asText()).contains("diary");
  }

  @Test
  void aJavaPluginRunsFromItsCopyAndFindsItsStorage() {
    List<Path> copies = TestFiles.under(home.path(CACHE + "plugin-jars"));

    assertThat(world.start().agent().text("recall"))
        .isEqualTo("größe/1={sizes=[1, 2.5, null]}\nnote=milk");
    assertThat(TestFiles.under(home.path(CACHE + "plugin-jars"))).isEqualTo(copies);
  }

  @Test
  void anNpmPluginRunsWithoutInstallingAndFindsItsStorage() {
    world.variables.put("npm_config_registry", home.remote.url(""));

    assertThat(world.start().agent("/mcp?" + in("lab")).text("count")).isEqualTo("2");
    assertThat(home.remote.calls()).isEmpty();
  }

  @Test
  void anEmbeddingProgramRunsAndFindsItsStorage() {
    String classPath = Jar.PATH + File.pathSeparator + home.path(DIARY);
    ProcessBuilder program =
        Jar.command(world)
            .command(
                Jar.JAVA, "-XX:TieredStopAtLevel=1", "-cp", classPath, "Diary$Program", "today");

    World.Ran ran = Jar.run(world, program);

    assertThat(ran.out().lines())
        .as(ran.err())
        .contains("inside JAVA PROGRAM ACTIVE", "diary JAVA LOCAL ACTIVE")
        .endsWith("embedded=true", "today=true");
  }

  @Test
  void trustHoldsAndCanBeTakenBack() {
    RunningHost host = world.start();
    String servers = "/api/mcp?ambient=true&";

    assertThat(names(host.api(servers + in("trusted")))).contains("own");
    assertThat(names(host.api(servers + in("downloads")))).doesNotContain("own");
    assertThat(world.run("trust", "--revoke", home.path("trusted").toString()).exitCode()).isZero();
    assertThat(names(host.api(servers + in("trusted")))).doesNotContain("own");
  }

  @Test
  void limitedTokensAllowWhatTheyDid() {
    RunningHost host = world.start();
    String reader = "Bearer " + OBSERVED.at("/tokens/reader").asText();
    String scraper = "Bearer " + OBSERVED.at("/tokens/scraper").asText();
    String initialize =
        "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"initialize\", \"params\": {\"protocolVersion\": \"2025-11-25\"}}";
    String list = "{\"jsonrpc\": \"2.0\", \"id\": 2, \"method\": \"tools/list\"}";

    String session =
        host.send("POST", "/mcp", initialize, "Authorization", reader)
            .headers()
            .firstValue("Mcp-Session-Id")
            .orElseThrow();
    assertThat(
            host.send("POST", "/mcp", list, "Authorization", reader, "Mcp-Session-Id", session)
                .body())
        .contains("notes_read")
        .doesNotContain("tracker_read");
    assertThat(host.send("GET", "/metrics", "", "Authorization", reader).statusCode())
        .isEqualTo(403);
    assertThat(host.send("GET", "/metrics", "", "Authorization", scraper).statusCode())
        .isEqualTo(200);
    assertThat(host.send("POST", "/mcp", initialize, "Authorization", scraper).statusCode())
        .isEqualTo(403);
    assertThat(world.run("token", "list", "--json").out())
        .contains(home.json(DATA + "tokens/token-reader.json").path("expires").asText());
  }

  @Test
  void aLoginIsUsedAndThenRenewedAsItsRegisteredClient() {
    AtomicReference<String> accepted = new AtomicReference<>("stored-access");
    home.remote
        .on("POST /mcp", call -> serveTracker(call, accepted.get()))
        .on(
            "POST /token",
            call ->
                call.respond(
                    200, TestFiles.json("{'token_type': 'bearer', 'access_token': 'renewed'}")));
    Agent agent = world.start().agent("/mcp?" + in("shop"));

    assertThat(agent.text("tracker_read")).isEqualTo("issues");
    assertThat(home.remote.calls("POST /token")).isEmpty();

    accepted.set("renewed");
    assertThat(agent.text("tracker_read")).isEqualTo("issues");
    assertThat(home.remote.calls("POST /token").get(0).body().split("&"))
        .contains(
            "refresh_token=stored-refresh",
            "client_id=stored-client",
            "client_secret=stored-secret",
            "resource=" + URLEncoder.encode(home.remote.url("/mcp"), UTF_8));
  }

  @Test
  void aServerThatAskedForALoginIsKnownOutsideItsProject() {
    World.Ran ran = world.run("mcp", "logout", "tracker");

    assertThat(ran.exitCode()).as(ran.err()).isZero();
    assertThat(TestFiles.under(home.path(DATA + "logins")))
        .noneMatch(file -> file.toString().endsWith(".json"));
  }

  private static void serveTracker(ScriptedHttp.Call call, String token) throws IOException {
    Map<String, String> results =
        Map.of(
            "initialize", "{'protocolVersion': '2025-11-25', 'capabilities': {'tools': {}}}",
            "tools/list", "{'tools': [{'name': 'read'}]}",
            "tools/call", "{'content': [{'type': 'text', 'text': 'issues'}]}");
    JsonNode request = call.json();
    if (!("Bearer " + token).equals(call.header("Authorization"))) {
      call.with("WWW-Authenticate", "Bearer").respond(401, "");
    } else if (request.has("id")) {
      String result = results.getOrDefault(request.path("method").asText(), "{}");
      call.respond(
          200,
          TestFiles.json(
              "{'jsonrpc': '2.0', 'id': %s, 'result': %s}".formatted(request.get("id"), result)));
    } else {
      call.respond(202, "");
    }
  }

  /** The plugin's server is known from a file named after the scope's id, so this pins the id. */
  private static void assertThatItListsAPluginThatIsLoading(RunningHost host, String query) {
    Wait.untilAsserted(
        () ->
            assertThat(names(host.api("/api/tool?" + query)))
                .contains("recall", "remember", "archive_read"));
    assertThat(stateOfDiary(host, query)).isEqualTo("loading");
  }

  private String in(String directory) {
    return "directory=" + URLEncoder.encode(home.path(directory).toString(), UTF_8);
  }

  private static String stateOfDiary(RunningHost host, String query) {
    return host.api("/api/plugin?" + query).at("/data/0/state/status").asText();
  }

  private static List<String> names(JsonNode answer) {
    return answer.path("data").valueStream().map(item -> item.path("name").asText()).toList();
  }
}
