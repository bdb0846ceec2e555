package dev.pluginhost.cli.attach;

import static dev.pluginhost.testing.TestFiles.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.project.TrustedDirectories;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.serve.bridge.Demand;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code attach} on Node does all that the one in Java does. */
@Tag("needs-node")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It is ended by a signal")
final class RelayTest extends AttachmentTest {
  private static final Path RELAY =
      TestFiles.PROJECT_ROOT.resolve("host/src/main/resources/dev/pluginhost/bridge/attach.mjs");

  private Process relay;

  @Test
  void manyLinesAndLargeOnesArriveWholeAndACancellationStaysBehindItsCall() throws IOException {
    FakeServer server = world.remote("a").set("hold");
    world.configure(server);
    world.start();
    attach(world.project);
    String large = "é".repeat(1 << 20);

    StringBuilder lines = new StringBuilder();
    lines.append(echo(100, large)).append("\r\n\n");
    ObjectNode held = json("{'name': 'a_hold'}");
    held.putObject("arguments").put("padding", large);
    lines.append(JsonRpc.request(99, "tools/call", held)).append('\n');
    lines.append(JsonRpc.cancelled(99)).append('\n');
    IntStream.range(101, 300).forEach(id -> lines.append(echo(id, "n" + id)).append('\n'));
    agent.send(lines);

    assertThat(Agent.textOf(agent.answerTo(100))).isEqualTo(large);
    IntStream.range(101, 300)
        .forEach(id -> assertThat(Agent.textOf(agent.answerTo(id))).isEqualTo("n" + id));
    // With the call still open, it would wait for it and then mark it.
    agent.close();
    Wait.get(relay.onExit());
    assertThat(agent.received).noneMatch(line -> line.path("id").asInt() == 99);
  }

  @Test
  void aLinePastTheLimitIsRefusedAndTheNextIsServed() throws IOException {
    world.start();
    attach(world.project);

    agent.send(
        "{\"method\":\"ping\",\"params\":{\"a\":\"%s\"},\"id\":50}"
            .formatted("x".repeat(Json.MAX_MESSAGE_BYTES)));

    assertThat(agent.answerTo(50).at("/error/message").asText()).contains("limit of 128 MB");
    assertThat(request("ping", Json.object()).has("result")).isTrue();
  }

  @Test
  void anAgentThatDoesNotReadMakesNoFurtherCalls() throws IOException {
    FakeServer server = world.remote("a");
    world.configure(server);
    Agent other = world.start().agent();
    start(world.project);
    OutputStream input = relay.getOutputStream();
    AtomicInteger written = new AtomicInteger();
    Thread writer =
        new Thread(
            () ->
                TestFiles.unchecked(
                    () -> {
                      while (written.incrementAndGet() <= 45) {
                        input.write(
                            (echo(written.get(), "x".repeat(1 << 20)) + "\n").getBytes(UTF_8));
                        input.flush();
                        // One at a time, or all would be on their way before the limit is reached.
                        Wait.until(() -> server.events("tools/call").size() >= written.get());
                      }
                      return null;
                    }));
    writer.start();
    Wait.until(() -> written.get() > 32);
    IntStream.range(0, 200).forEach(turn -> other.text("host_status"));
    assertThat(written).hasValueLessThan(40);

    agent = world.closeLater(new JsonLines(relay.getInputStream(), input));
    assertThat(Agent.textOf(agent.answerTo(45))).hasSize(1 << 20);
  }

  @Test
  void aSubscriptionFollowsItsAgentIntoATrustedProjectAndToTheNextHost() throws IOException {
    Path folder = projectWith("own");
    RunningHost host = world.start();
    agent = connect(folder);
    ObjectNode params = json("{'notifications': {'toolsListChanged': true}}");
    params.set("_meta", new ModernAgent("", Json.object()).meta);
    agent.send(JsonRpc.request(100, "subscriptions/listen", params));
    awaitCount(1, method("notifications/subscriptions/acknowledged"));

    new TrustedDirectories(world.environment()).add(folder);
    agent.await(method("notifications/tools/list_changed"));
    awaitCount(2, method("notifications/subscriptions/acknowledged"));

    host.close();
    world.start();
    awaitCount(3, method("notifications/subscriptions/acknowledged"));
    assertThat(agent.received).noneMatch(line -> line.has("id"));
  }

  @Test
  void aCallThatAnEndingHostTurnsAwayRunsOnceOnTheNext() throws IOException {
    FakeServer server = world.remote("a");
    world.configure(server);
    RunningHost ending = world.start();
    attach(world.project);
    request("tools/list", Json.object());
    ending.get(Demand.class).follow(Path.of("old.jar"));
    ending.send("POST", "/api/replace", "{}");
    ending.get(Lifecycle.class).awaitStopRequest();
    TestFiles.delete(world.environment().state().resolve("hosts/" + ending.port + ".json"));
    world.start();

    assertThat(Agent.textOf(call("a_echo", json("{'text': 'hi', 'tag': 'once'}")))).isEqualTo("hi");
    assertThat(server.runsOf("once")).isOne();
  }

  @Test
  void anAgentInTheHomeFolderIsAskedForItsRootsByEachHost() throws IOException {
    Path folder = projectWith("own");
    new TrustedDirectories(world.environment()).add(folder);
    ObjectNode roots = Json.object();
    roots.putArray("roots").addObject().put("uri", folder.toUri().toString());
    RunningHost host = world.start();
    agent = connect(world.home);
    request("initialize", json("{'capabilities': {'roots': {}}}"));

    agent.send(JsonRpc.request(100, "tools/list", Json.object()));
    agent.send(JsonRpc.result(awaitCount(1, method("roots/list")).path("id"), roots));
    assertThat(agent.answerTo(100).toString()).contains("own_echo");

    host.close();
    world.start();
    agent.send(JsonRpc.result(awaitCount(2, method("roots/list")).path("id"), roots));
    assertThat(Agent.textOf(call("own_echo", json("{'text': 'hi'}")))).isEqualTo("hi");
  }

  @Override
  JsonLines connect(Path directory) throws IOException {
    start(directory);
    return world.closeLater(new JsonLines(relay.getInputStream(), relay.getOutputStream()));
  }

  private void start(Path directory) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder("node", RELAY.toString(), "attach", "--directory", directory.toString());
    command.environment().clear();
    command.environment().putAll(world.variables);
    command.environment().put(Environment.TOKEN_VARIABLE, World.TOKEN);
    relay = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    world.closeLater(() -> Wait.get(relay.onExit()));
  }

  @Override
  void endAttach() {
    relay.toHandle().destroy();
  }

  private Path projectWith(String server) {
    Path folder = TestFiles.folder(world.root.resolve(server));
    TestFiles.write(
        folder.resolve("opencode.json"), World.configOf(world.remote(server)).toString());
    return folder;
  }

  /** Returns the last of them. */
  private JsonNode awaitCount(int count, Predicate<JsonNode> kind) {
    Wait.until(() -> agent.received.stream().filter(kind).count() >= count);
    return agent.received.stream().filter(kind).toList().get(count - 1);
  }

  private static Predicate<JsonNode> method(String name) {
    return line -> line.path("method").asText().equals(name);
  }

  private static JsonNode echo(int id, String text) {
    ObjectNode params = Json.object().put("name", "a_echo");
    params.putObject("arguments").put("text", text);
    return JsonRpc.request(id, "tools/call", params);
  }
}
