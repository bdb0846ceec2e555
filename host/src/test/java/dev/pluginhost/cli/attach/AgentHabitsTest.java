package dev.pluginhost.cli.attach;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.TrustedDirectories;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the host does differently because of how agents treat a server. */
class AgentHabitsTest {
  @RegisterExtension final World world = AgentWorlds.create();
  private final List<JsonNode> answered = new ArrayList<>();

  @Test
  void namesLeaveRoomForTheAgentsPrefix() {
    String stem = "list_every_open_pull_request_%s_of_this_repository_now";
    List<String> tools = List.of(stem.formatted("a"), stem.formatted("b"), "x".repeat(90));
    FakeServer server = world.remote("forge");
    server.set(
        "extra-tools",
        Json.array()
            .addAll(
                tools.stream()
                    .map(name -> json("{'inputSchema': {'type': 'object'}}").put("name", name))
                    .toList())
            .toString());
    world.configure(server);
    List<String> direct = world.start().agent().toolNames();
    AttachedAgent agent = new AttachedAgent(world, "claude");

    List<String> names =
        agent.toolNames().stream().filter(name -> name.startsWith("forge_")).toList();

    assertThat(direct).contains("forge_" + tools.get(0));
    assertThat(names)
        .hasSameSizeAs(direct)
        .contains("forge_echo")
        .allMatch(name -> ("mcp__plugin-host__" + name).length() <= 64);
    assertThat(names.stream().filter(name -> !direct.contains(name)).map(agent::text))
        .containsExactlyInAnyOrderElementsOf(tools.stream().map(tool -> "ran " + tool).toList());
    assertThat(agent.text("forge_" + tools.get(0))).isEqualTo("ran " + tools.get(0));
  }

  @Test
  void claudeCodeGetsSomeOfEveryServersInstructions() {
    world.configure(
        world.remote("a").set("instructions", "1".repeat(6000)),
        world.remote("b").set("instructions", "\uD83D\uDE00".repeat(3000)),
        world.remote("c").set("instructions", "3".repeat(3000)),
        world.remote("d"));
    world.start().agent().tools();

    String cut = instructionsFor("claude-code");

    assertThat(cut).hasSizeBetween(4090, 4096).endsWith("Be kind.").contains("\uDE00 [cut]");
    assertThat(CharMatcher.is('1').countIn(cut))
        .isGreaterThan(1200)
        .isEqualTo(CharMatcher.is('3').countIn(cut));
    assertThat(instructionsFor("codex-mcp-client")).contains("1".repeat(6000), "3".repeat(3000));
  }

  @Test
  void anAgentThatStartsInTheHomeFolderGetsTheProjectOfItsRoots() throws IOException {
    Path first = projectWith("first #");
    Path second = projectWith("second");
    RunningHost host = world.start();
    AttachedAgent editor = attach(world.home, json("{'capabilities': {'roots': {}}}"));

    long list = editor.send("tools/list", Json.object());
    tellRoots(editor, first);
    assertThat(editor.lines.answerTo(list).toString()).contains("first___echo");

    editor.lines.send(JsonRpc.notification("notifications/roots/list_changed"));
    tellRoots(editor, second);
    editor.lines.await(
        line -> line.path("method").asText().equals("notifications/tools/list_changed"));
    assertThat(editor.toolNames()).contains("second_echo").doesNotContain("first___echo");

    host.close();
    world.start();
    long call =
        editor.send("tools/call", json("{'name': 'second_echo', 'arguments': {'text': 'hi'}}"));
    tellRoots(editor, second);
    assertThat(Agent.textOf(editor.lines.answerTo(call))).isEqualTo("hi");
  }

  @Test
  void rootsGiveNoTrustAndAnAgentInAProjectIsNotAskedForThem() throws IOException {
    Path project = projectWith("own");
    world.start();
    ObjectNode hello = json("{'capabilities': {'roots': {}}}");
    AttachedAgent inside = attach(project, hello);
    assertThat(inside.toolNames()).contains("own_echo");
    assertThat(inside.lines.received).noneMatch(AgentHabitsTest::asksForRoots);

    new TrustedDirectories(world.environment()).remove(project);
    AttachedAgent editor = attach(world.home, hello);
    long list = editor.send("tools/list", Json.object());
    tellRoots(editor, project);

    assertThat(editor.lines.answerTo(list).toString())
        .contains("host_status")
        .doesNotContain("own_");
  }

  private Path projectWith(String server) throws IOException {
    Path folder = TestFiles.folder(world.root.resolve(server));
    TestFiles.write(
        folder.resolve("opencode.json"), World.configOf(world.remote(server)).toString());
    new TrustedDirectories(world.environment()).add(folder);
    return folder;
  }

  private void tellRoots(AttachedAgent editor, Path folder) {
    JsonNode question = editor.lines.await(line -> asksForRoots(line) && !answered.contains(line));
    answered.add(question);
    ObjectNode roots =
        json("{'roots': [{'uri': 'untitled:1'}, {'uri': 'file:///no/such/folder'}]}");
    roots.withArrayProperty("roots").addObject().put("uri", folder.toUri().toString());
    editor.lines.send(JsonRpc.result(question.path("id"), roots));
  }

  private static boolean asksForRoots(JsonNode line) {
    return line.path("method").asText().equals("roots/list");
  }

  private String instructionsFor(String client) {
    return attach(world.project, json("{'clientInfo': {'name': '" + client + "'}}"))
        .greeting
        .path("instructions")
        .asText();
  }

  private AttachedAgent attach(Path directory, ObjectNode hello) {
    return new AttachedAgent(world, new SharedHost(AttachedAgent.shell(world), directory), hello);
  }
}
