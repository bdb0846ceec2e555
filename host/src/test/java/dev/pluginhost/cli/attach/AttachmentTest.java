package dev.pluginhost.cli.attach;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.ProgramSource;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.serve.hook.HookTool;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RemoteFakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AttachmentTest {
  private static final ObjectNode BEFORE_SHELL =
      TestFiles.json(
          """
          {"agent": "codex", "hook_event_name": "PreToolUse", "session_id": "s1",
           "tool_name": "Bash", "tool_input": {}}
          """);

  @RegisterExtension final World world = new World();
  private Attachment attachment;
  JsonLines agent;
  private long lastId;

  @Test
  void answersProgressAndNoticesPassThrough() throws IOException {
    RemoteFakeServer server = world.remote("a");
    world.configure(server);
    world.start();
    attach(world.project);

    assertThat(Agent.textOf(call("a_echo", Json.object().put("text", "é\n😀")))).isEqualTo("é\n😀");
    ObjectNode params = Json.object().put("name", "a_progress");
    params.putObject("_meta").put("progressToken", "mine");
    request("tools/call", params);
    agent.await(line -> line.at("/params/progressToken").asText().equals("mine"));

    request("tools/list", Json.object());
    world.configure(server, world.remote("b"));
    agent.await(line -> line.path("method").asText().equals("notifications/tools/list_changed"));
  }

  @Test
  void aSlowCallHoldsUpNoOtherAndAQuestionReachesTheAgent() throws IOException {
    FakeServer server = world.remote("a").set("hold");
    ObjectNode config = World.configOf(server);
    config.putObject("permission").put("a_echo", "ask");
    world.configure(config);
    world.start();
    attach(world.project);

    agent.send(JsonRpc.request(100, "tools/call", Json.object().put("name", "a_hold")));
    agent.send(JsonRpc.request(101, "tools/call", Json.object().put("name", "a_echo")));
    JsonNode question =
        agent.await(line -> line.path("method").asText().equals("elicitation/create"));
    agent.send(JsonRpc.result(question.path("id"), Json.object().put("action", "decline")));

    assertThat(agent.answerTo(101).at("/result/isError").asBoolean()).isTrue();
    server.clear("hold");
    assertThat(Agent.textOf(agent.answerTo(100))).isEqualTo("ran hold");
  }

  @Test
  void hooksGuardTheAgentsOwnCallsAndNameItsConversation() throws IOException {
    TestPlugin guard =
        new TestPlugin()
            .tool("who", call -> ToolResult.text(call.sessionId()))
            .before(
                call -> {
                  if (call.tool().equals("bash")) {
                    throw new SecurityException("no shell in " + call.sessionId());
                  }
                  return call.arguments();
                });
    List<PluginSource> sources =
        List.of(new ProgramSource("guard", PluginSource.PROGRAM_RANK, Json.object(), () -> guard));
    world.start(
        binder ->
            Multibinder.newSetBinder(binder, PluginLoader.class)
                .addBinding()
                .toInstance(config -> sources));
    attach(world.project);

    assertThat(Agent.textOf(call(HookTool.NAME, BEFORE_SHELL))).contains("deny", "no shell in s1");
    assertThat(Agent.textOf(call("who", Json.object()))).isEqualTo("s1");
    assertThat(request("tools/list", Json.object()).toString()).doesNotContain(HookTool.NAME);
    assertThat(call(HookTool.NAME, Json.object()).at("/error/code").asInt())
        .isEqualTo(JsonRpc.INVALID_PARAMS);
  }

  @Test
  void aFolderGetsOnlyTheGlobalConfigUntilItIsTrusted() throws IOException {
    world.configure(world.remote("global"));
    Path folder = TestFiles.folder(world.root.resolve("cloned"));
    TestFiles.write(
        folder.resolve("opencode.json"), World.configOf(world.remote("own")).toString());
    world.start();
    attach(folder);

    assertThat(request("tools/list", Json.object()).toString())
        .contains("global_echo")
        .doesNotContain("own_echo");
    world.run("trust", folder.toString());
    agent.await(line -> line.path("method").asText().equals("notifications/tools/list_changed"));
    assertThat(request("tools/list", Json.object()).toString()).contains("own_echo");
  }

  @Test
  void anAgentsOwnProcessEndsWhenItLeaves() throws IOException {
    LocalFakeServer server = world.local("a");
    world.configure(
        World.configOf(server).<ObjectNode>set("pluginHost", Json.object().put("perAgent", true)));
    world.start();
    attach(world.project);
    long pid = Long.parseLong(Agent.textOf(call("a_pid", Json.object())));

    agent.close();

    Wait.until(() -> !LocalFakeServer.isAlive(pid));
  }

  @Test
  void everyBadOrUndeliverableRequestIsAnswered() throws IOException {
    RunningHost host = world.start();
    attach(world.project);

    agent.send("{\"id\": 50, \"method\": \"ping\", \"params\": ");
    assertThat(agent.answerTo(50).at("/error/code").asInt()).isEqualTo(JsonRpc.PARSE_ERROR);
    agent.send("{\"jsonrpc\": \"2.0\", \"id\": 51, \"method\": 7}");
    assertThat(agent.answerTo(51).at("/error/code").asInt()).isEqualTo(JsonRpc.INVALID_REQUEST);

    host.close();
    JsonNode unsent = call("a_echo", Json.object());
    assertThat(Agent.failureOf(unsent)).contains("did not run");
    assertThat(Undelivered.in(Reply.in(unsent))).contains(Undelivered.NOT_RUN);
    assertThat(Undelivered.in(Reply.in(request("prompts/get", Json.object()))))
        .contains(Undelivered.NOT_RUN);
    JsonNode verdict = JsonLines.parse(Agent.textOf(call(HookTool.NAME, BEFORE_SHELL)));
    assertThat(verdict.at("/hookSpecificOutput/permissionDecision").asText()).isEqualTo("deny");
    assertThat(verdict.toString()).contains("plugin-host uninstall codex");
    ObjectNode afterShell =
        BEFORE_SHELL
            .deepCopy()
            .put("agent", "claude")
            .put("hook_event_name", "PostToolUse")
            .put("tool_response", "{\"stdout\": \"a secret\", \"interrupted\": false}");
    JsonNode shown =
        JsonLines.parse(Agent.textOf(call(HookTool.NAME, afterShell)))
            .at("/hookSpecificOutput/updatedToolOutput");
    assertThat(shown.path("stdout").asText()).contains("withheld");
    assertThat(shown.has("interrupted")).isTrue();
  }

  @Test
  void aCallThatIsOpenWhenAttachIsEndedIsMarkedOnceAndCancelled() throws IOException {
    FakeServer server = world.remote("a").set("hold");
    world.configure(server);
    world.start();
    attach(world.project);
    agent.send(
        JsonRpc.request(
            100, "tools/call", json("{'name': 'a_hold', 'arguments': {'tag': 'cut'}}")));
    Wait.until(() -> server.runsOf("cut") == 1);

    endAttach();

    assertThat(Undelivered.in(Reply.in(agent.answerTo(100)))).contains(Undelivered.MAY_HAVE_RUN);
    Wait.until(() -> server.events("notifications/cancelled").size() == 1);
    assertThat(agent.received).filteredOn(line -> line.path("id").asInt() == 100).hasSize(1);
  }

  @Test
  void aCallThatTheAgentCancelsGetsNoAnswerInEitherEra() throws IOException {
    FakeServer server = world.remote("a").set("hold");
    world.configure(server);
    world.start();
    attach(world.project);
    ObjectNode params = json("{'name': 'a_hold', 'arguments': {'tag': 'withdrawn'}}");
    agent.send(JsonRpc.request(100, "tools/call", params));
    params.set("_meta", new ModernAgent("", Json.object()).meta);
    agent.send(JsonRpc.request(101, "tools/call", params));
    Wait.until(() -> server.runsOf("withdrawn") == 2);

    agent.send(JsonRpc.cancelled(100));
    agent.send(JsonRpc.cancelled(101));

    Wait.until(() -> server.events("notifications/cancelled").size() == 2);
    request("ping", Json.object());
    assertThat(agent.received).noneMatch(line -> line.path("id").asInt() >= 100);
  }

  void endAttach() {
    attachment.end();
  }

  JsonLines connect(Path directory) throws IOException {
    Pipe toHost = Pipe.open();
    Pipe toAgent = Pipe.open();
    PrintWriter nowhere = new PrintWriter(new StringWriter());
    Shell shell = new Shell(world.environment(), Optional.of(World.TOKEN), nowhere, nowhere);
    attachment =
        new Attachment(new SharedHost(shell, directory), Channels.newOutputStream(toAgent.sink()));
    FutureTask<Void> serving =
        new FutureTask<>(
            () -> {
              try (Pipe.SinkChannel ignored = toAgent.sink()) {
                attachment.serve(Channels.newInputStream(toHost.source()));
              }
              return null;
            });
    new Thread(serving).start();
    world.closeLater(serving::get);
    return world.closeLater(
        new JsonLines(
            Channels.newInputStream(toAgent.source()), Channels.newOutputStream(toHost.sink())));
  }

  void attach(Path directory) throws IOException {
    agent = connect(directory);
    request(
        "initialize",
        TestFiles.json(
            "{\"protocolVersion\": \"2025-11-25\", \"capabilities\": {\"elicitation\": {}}}"));
    agent.send(JsonRpc.notification("notifications/initialized"));
  }

  JsonNode call(String tool, ObjectNode arguments) {
    return request("tools/call", Json.object().put("name", tool).set("arguments", arguments));
  }

  JsonNode request(String method, ObjectNode params) {
    agent.send(JsonRpc.request(++lastId, method, params));
    return agent.answerTo(lastId);
  }
}
