package dev.pluginhost.project;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReloadTest {
  @RegisterExtension final World world = new World();
  private final FakeServer kept = world.remote("kept");
  private final FakeServer edited = world.remote("edited");

  @Test
  void onlyChangedServersRestartAndCallsInFlightFinish() {
    FakeServer removed = world.remote("removed").set("hold");
    world.configure(kept, edited.set("hold"), removed);
    RunningHost host = world.start();
    Agent agent = host.agent();
    agent.tools();
    List<CompletableFuture<JsonNode>> calls =
        List.of(agent.call("edited_hold", "tag", "x"), agent.call("removed_hold", "tag", "x"));
    Wait.until(() -> edited.runsOf("x") + removed.runsOf("x") == 2);

    ObjectNode config = World.configOf(kept, edited, world.remote("added"));
    config.withObject("/mcp/edited/headers").put("X-Mode", "new");
    config.withObject("/pluginHost").put("pluginBusyLimit", 5);
    world.configure(config);
    host.awaitState("added", "connected");
    Wait.until(() -> edited.events("initialize").size() == 2);
    Stream.of(edited, removed).forEach(server -> server.clear("hold"));

    assertThat(calls)
        .allSatisfy(call -> assertThat(Agent.textOf(Wait.get(call))).isEqualTo("ran hold"));
    assertThat(agent.toolNames()).contains("added_echo").doesNotContain("removed_echo");
    assertThat(kept.events("initialize")).hasSize(1);
    Wait.until(() -> agent.listChanges() > 0 && !removed.events("DELETE").isEmpty());
  }

  @Test
  void toolsStayListedWhileAnEditRestartsTheirServer() {
    world.configure(edited);
    RunningHost host = world.start();
    Agent agent = host.agent();
    String before = agent.tools().toString();
    ObjectNode config = World.configOf(edited.set("hold-start"));

    config.withObject("/mcp/edited/headers").put("X-Mode", "same tools");
    world.configure(config);
    Wait.until(() -> edited.events("initialize").size() == 2);
    assertThat(agent.tools()).hasToString(before);
    edited.clear("hold-start");
    host.awaitState("edited", "connected");
    assertThat(agent.tools()).hasToString(before);
    assertThat(agent.listChanges()).isZero();

    host.close();
    edited.goDown();
    assertThat(world.start().agent().tools()).as("saved for the new entry").hasToString(before);
  }

  @Test
  void anEditThatChangesTheToolsIsAnnouncedEvenIfTheServerIsLazy() {
    ObjectNode config = World.configOf(edited).set("pluginHost", json("{'lazy': true}"));
    world.configure(config);
    Agent agent = world.start().agent();
    agent.tools();

    edited.set("extra-tools", "[{\"name\": \"more\"}]");
    config.withObject("/mcp/edited/headers").put("X-Mode", "more tools");
    world.configure(config);

    Wait.until(() -> agent.listChanges() == 1);
    assertThat(agent.toolNames()).contains("edited_echo", "edited_more");
  }

  @Test
  void aBrokenSaveLeavesTheLastGoodConfig() {
    world.configure(kept);
    RunningHost host = world.start();
    host.awaitState("kept", "connected");

    world.write("opencode.json", "{ \"mcp\": {");

    Wait.until(() -> host.api("/api/config").path("error").asText().contains("opencode.json:1:"));
    assertThat(host.agent().text("kept_echo", "text", "x")).isEqualTo("x");
  }

  @Test
  void aProjectWhoseFileDoesNotParseIsNotServedUntilItDoes() {
    world.configure(kept);
    Path file =
        TestFiles.write(
            world.project.resolve("opencode.json"), "{\"permission\": {\"kept_echo\": \"deny\"");
    RunningHost host = world.start();
    Agent agent = host.agent();

    assertThat(Wait.get(agent.request("tools/list", Json.object())).at("/error/message").asText())
        .contains(file + ":1:");
    assertThat(agent.failure("kept_echo")).contains("not served");
    assertThat(host.send("GET", "/api/mcp", "").statusCode()).isEqualTo(503);
    assertThat(kept.events("initialize")).isEmpty();

    TestFiles.write(file, "{\"permission\": {\"kept_echo\": \"deny\"}}");
    Wait.until(() -> agent.listChanges() == 1);
    assertThat(agent.toolNames()).contains("kept_pid").doesNotContain("kept_echo");
  }

  @Test
  void aFileThatDidNotExistAndOneThatAValueNamesAreWatched() {
    RunningHost host = world.start();
    assertThat(host.agent().tools()).isEmpty();
    ObjectNode config = World.configOf(kept.set("bearer", "right-token"));
    config.withObject("/mcp/kept/headers").put("Authorization", "Bearer {file:token}");

    TestFiles.write(world.project.resolve(".opencode/opencode.jsonc"), config.toString());
    host.awaitState("kept", "needs_auth");
    TestFiles.write(world.project.resolve(".opencode/token"), "right-token\n");
    host.awaitState("kept", "connected");
  }

  @Test
  void entriesThatPointBackAtTheHostAreSkippedAndUnknownSchemesFail() {
    RunningHost host = world.start();
    world.configure(
        TestFiles.json(
            "{'mcp': {'url': {'url': '"
                + host.url()
                + "/mcp'}, 'odd': {'url': 'pigeon://loft'},"
                + " 'jar': {'command': ['java', '-jar', '/opt/plugin-host.jar', 'serve', '--stdio']}}}"));

    assertThat(host.awaitState("url", "disabled").path("error").asText())
        .contains("points back at this host");
    assertThat(host.status("jar").path("error").asText()).contains("points back at this host");
    assertThat(host.awaitState("odd", "failed").path("error").asText())
        .contains("\"pigeon\"", "http, https");
  }
}
