package dev.pluginhost.serve.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.ProgramSource;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConversationsTest {
  @RegisterExtension final World world = new World();
  private final TestPlugin plugin = new TestPlugin();
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private RunningHost host;

  @Test
  void aConversationEndsWithItsAgentsProcess() throws IOException {
    listen();
    start();
    Process agent = new ProcessBuilder(world.local("agent").command()).start();
    world.closeLater(agent::destroyForcibly);

    post("idle", of("s1").put("pid", agent.pid()));
    agent.destroyForcibly();

    Wait.untilAsserted(
        () -> assertThat(heard).containsExactly("session.created s1", "session.deleted s1"));
  }

  @Test
  void theConversationThatWasQuietTheLongestMakesRoom() {
    listen();
    start();

    for (int i = 0; i <= Conversations.MAX_CONVERSATIONS; i++) {
      post("compacting", of("s" + i));
      if (i == 1) {
        post("compacting", of("s0"));
      }
    }

    Wait.untilAsserted(
        () ->
            assertThat(heard)
                .filteredOn(it -> it.contains("deleted"))
                .containsExactly("session.deleted s1"));
  }

  @Test
  void aGateIsShutOnlyWhileNoPluginHasItsHook() {
    start();

    post("prompt", of("s1").put("gated", true));
    Wait.until(() -> Arrays.stream(Gate.values()).map(this::fileOf).allMatch(Files::exists));
    assertThat(fileOf(Gate.BEFORE)).hasContent(Long.toString(ProcessHandle.current().pid()));

    plugin.before(ToolCall::arguments);
    plugin.context.join().contributionsChanged();
    Wait.until(() -> !Files.exists(fileOf(Gate.BEFORE)));
    assertThat(fileOf(Gate.AFTER)).exists();

    post("end", of("s1"));
    Wait.until(() -> TestFiles.under(Gate.folder(world.environment())).isEmpty());
  }

  @Test
  void aDeadHostsGatesOpenThoughAnotherProcessHasItsId() {
    ProcessHandle self = ProcessHandle.current();
    TestFiles.write(fileOf(Gate.BEFORE), Long.toString(self.pid()));
    TestFiles.write(fileOf(Gate.AFTER), Long.toString(self.parent().orElse(self).pid()));

    start();

    Wait.until(() -> !Files.exists(fileOf(Gate.BEFORE)) && !Files.exists(fileOf(Gate.AFTER)));
  }

  @Test
  void aCallThatItsAgentGivesNoIdHasOneInBothHooks() {
    plugin
        .before(call -> note(call, Map.of("command", "changed")))
        .after((call, result) -> note(call, result));
    start();
    ObjectNode call = of("s1").put("pid", ProcessHandle.current().pid()).put("tool", "bash");
    ObjectNode ran = call.deepCopy().set("args", Json.object().put("command", "changed"));

    for (int i = 0; i <= UnnamedCalls.MAX_CALLS; i++) {
      post("before", call);
    }
    List<String> before = List.copyOf(heard);
    heard.clear();
    before.forEach(id -> post("after", ran));

    assertThat(before).doesNotHaveDuplicates();
    assertThat(heard).containsAll(before.subList(1, before.size())).doesNotContain(before.get(0));
  }

  private <T> T note(ToolCall call, T value) {
    heard.add(call.callId());
    return value;
  }

  private void listen() {
    plugin.listeners.add(
        event -> {
          if (event.type().matches("session.(created|deleted)")) {
            heard.add(event.type() + " " + event.data().get("sessionID"));
          }
        });
  }

  private void start() {
    List<PluginSource> sources =
        List.of(new ProgramSource("p", PluginSource.PROGRAM_RANK, Json.object(), () -> plugin));
    host =
        world.start(
            binder ->
                Multibinder.newSetBinder(binder, PluginLoader.class)
                    .addBinding()
                    .toInstance(config -> sources));
  }

  private Path fileOf(Gate gate) {
    return Gate.folder(world.environment()).resolve("s1" + gate.suffix());
  }

  private static ObjectNode of(String session) {
    return Json.object().put("sessionID", session);
  }

  private void post(String route, ObjectNode body) {
    HttpResponse<String> response = host.send("POST", "/api/hooks/" + route, body.toString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }
}
