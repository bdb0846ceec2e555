package dev.pluginhost.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a person is told about things that are older than they look. */
class JustSavedTest {
  @RegisterExtension final World world = new World();

  @Test
  void aCallRightAfterASaveRunsTheNewCodeOrSaysThatTheOldIsServing() throws IOException {
    RunningHost host = world.start();
    host.api("/api/plugin?wait=true");

    save("'one'");
    assertThat(call(host, "version").at("/data/content/0/text").asText()).isEqualTo("one");
    save("'second'");
    JsonNode reloaded = call(host, "version");
    assertThat(reloaded.at("/data/content/0/text").asText()).isEqualTo("second");
    assertThat(reloaded.has("warnings")).isFalse();

    save("'the third' +* 3");
    JsonNode old = call(host, "version");
    assertThat(old.at("/data/content/0/text").asText()).isEqualTo("second");
    assertThat(old.at("/warnings/0").asText())
        .contains("The old version of the plugin mine is still serving", "mine.js:1");
    assertThat(host.api("/api/plugin").at("/data/0/state/outdated").asBoolean()).isTrue();
    assertThat(world.run("call", "version").err()).contains("The old version of the plugin mine");
    assertThat(world.run("plugin", "list").out()).containsPattern("mine +javascript +outdated");
    assertThat(world.run("doctor").out()).contains("fault   plugin mine: its old version");

    save("'mended'");
    assertThat(host.api("/api/plugin?wait=true").at("/data/0/state").toString())
        .isEqualTo("{\"status\":\"active\"}");

    save("input.client.session.create({})");
    assertThat(call(host, "version").at("/data/isError").asBoolean()).isTrue();
    Wait.until(() -> host.api("/api/plugin").at("/data/0").has("needsOpenCode"));
    assertThat(world.run("plugin", "list").out()).contains("for lack of OpenCode: version");
    assertThat(world.run("doctor").out()).contains("for lack of OpenCode: version");
  }

  @Test
  void aCallWaitsForASavedConfigAndAnOldErrorHasItsTime() throws IOException {
    FakeServer server = world.remote("a");
    RunningHost host = world.start();
    host.api("/api/mcp");

    world.configure(server);
    assertThat(call(host, "a_pid").path("data").has("content")).isTrue();
    assertThat(host.status("a").has("lastErrorAt")).isFalse();

    Instant before = Instant.now();
    server.goDown();
    host.command("a", "restart");
    server.comeUp();
    host.command("a", "connect");
    assertThat(Instant.parse(host.awaitState("a", "connected").path("lastErrorAt").asText()))
        .isBetween(before, Instant.now());
    assertThat(world.run("mcp", "list").out()).containsPattern("connected .* ago: ");
  }

  private void save(String answer) {
    world.write(
        "plugins/mine.js",
        "export default (input) => ({tool: {version: {args: {}, execute: () => " + answer + "}}})");
  }

  private static JsonNode call(RunningHost host, String tool) throws IOException {
    return Json.parse(host.send("POST", "/api/tool/" + tool, "{}").body());
  }
}
