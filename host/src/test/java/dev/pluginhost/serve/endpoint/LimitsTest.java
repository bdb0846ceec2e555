package dev.pluginhost.serve.endpoint;

import static dev.pluginhost.testing.TestFiles.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Projects;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.serve.activity.ScopeActivity;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LimitsTest {
  private static final Outlet NOWHERE =
      new LineOutput(OutputStream.nullOutputStream(), Runnable::run);

  @RegisterExtension final World world = new World();
  private final FakeServer server = world.local("a");

  @Test
  void aMessageOf64MegabytesPassesBothWays() {
    world.configure(server);
    String text = "x".repeat(64 << 20);

    assertThat(world.start().agent().text("a_echo", "text", text).length())
        .isEqualTo(text.length());
  }

  @Test
  void anAnswerPastTheLimitFailsOnlyItsCall() {
    world.configure(server);
    Agent agent = world.start().agent();
    String pid = agent.text("a_pid");

    assertThat(Wait.get(agent.call("a_big", "chars", Json.MAX_MESSAGE_BYTES / 2)).toString())
        .contains("ran the call", "limit of 128 MB");
    assertThat(agent.text("a_pid")).isEqualTo(pid);
  }

  @Test
  void aRequestPastTheLimitIsRefusedUnread() throws IOException {
    RunningHost host = world.start();

    try (Socket socket = post(host, "Content-Length: " + (Json.MAX_MESSAGE_BYTES + 1), "{")) {
      assertThat(linesOf(socket).readLine()).contains("413");
    }
  }

  @Test
  void aCallPastTheLimitIsRefusedAndTheOthersFinish() {
    world.configure(World.configOf(server.set("hold")).set("pluginHost", json("{'maxCalls': 1}")));
    Agent agent = world.start().agent();
    CompletableFuture<JsonNode> held = agent.call("a_hold", "tag", "first");
    Wait.until(() -> server.runsOf("first") == 1);

    assertThat(agent.failure("a_echo")).contains("limit of 1 open calls", "did not run");

    server.clear("hold");
    assertThat(Agent.textOf(Wait.get(held))).isEqualTo("ran hold");
  }

  @Test
  void anAgentThatDoesNotReadLosesNoticesButNotItsAnswer() throws IOException {
    int steps = 1000;
    world.configure(server);
    RunningHost host = world.start();
    Agent other = host.agent();
    ObjectNode params = json("{'name': 'a_progress', '_meta': {'progressToken': 1}}");
    params.putObject("arguments").put("steps", steps).put("text", "x".repeat(32 << 10));
    String body = JsonRpc.request(1, "tools/call", params).toString();
    String headers =
        "Mcp-Session-Id: %s\r\nContent-Length: %s".formatted(host.agent().session(), body.length());

    try (Socket slow = post(host, headers, body)) {
      Wait.until(() -> !server.events("progressed").isEmpty());
      assertThat(other.text("a_echo", "text", "not held up")).isEqualTo("not held up");

      assertThat(linesOf(slow).lines().filter(line -> line.startsWith("data:")).toList())
          .hasSizeBetween(2, steps / 2)
          .last()
          .asString()
          .contains("ran progress");
    }
  }

  @Test
  void aMessageThatIsTooDeepIsRefused() {
    String deep = "[".repeat(Json.MAX_DEPTH + 1) + "]".repeat(Json.MAX_DEPTH + 1);

    HttpResponse<String> refusal = world.start().send("POST", "/mcp", deep);

    assertThat(refusal.statusCode()).isEqualTo(400);
    assertThat(refusal.body()).contains("depth", "500");
  }

  @Test
  void aBatchPastTheLimitIsRefusedWhole() {
    RunningHost host = world.start();
    String session = host.agent().session();
    ArrayNode batch = Json.array();
    IntStream.range(0, 1000).forEach(id -> batch.add(JsonRpc.request(id, "ping", Json.object())));
    assertThat(host.send("POST", "/mcp", batch.toString(), "Mcp-Session-Id", session).body())
        .doesNotContain("error");

    batch.add(JsonRpc.request(1000, "ping", Json.object()));
    String refusal = host.send("POST", "/mcp", batch.toString(), "Mcp-Session-Id", session).body();

    assertThat(TestFiles.unchecked(() -> Json.parse(refusal)))
        .hasSize(1001)
        .allSatisfy(answer -> assertThat(answer.toString()).contains("limit of 1000", "not_run"));
  }

  @Test
  void aSubscriptionPastTheLimitIsRefusedInBothEras() {
    RunningHost host = world.start();
    AgentSession session = new AgentSession("s", Json.object(), false);
    ObjectNode listen = Json.object();
    ArrayNode uris =
        listen.putObject("notifications").putArray("resourceSubscriptions").add("more");
    for (int i = 0; i < AgentSession.MAX_SUBSCRIPTIONS; i++) {
      assertThat(session.wish("test://" + i)).isNotDone();
      uris.add("test://" + i);
    }

    CompletableFuture<Reply> legacy =
        new LegacyMethods(session, host.get(Projects.class).own().toolbox())
            .answer("resources/subscribe", json("{'uri': 'more'}"), NOWHERE);
    JsonNode modern =
        new ModernAgent(host.url() + "/mcp", Json.object()).request(Modern.LISTEN, listen);

    assertThat(Wait.get(legacy).toString()).contains("limit of 1000 subscriptions");
    assertThat(modern.at("/error/message").asText()).contains("limit of 1000");
  }

  @Test
  void aTokenWithTooManyCallsThatWaitForInputIsRefusedAlone() {
    FakeScheduler clock = new FakeScheduler();
    ParkedCalls parked = new ParkedCalls(clock);
    for (int i = 0; i < ParkedCalls.MAX_PARKED; i++) {
      assertThat(park(parked, "greedy").isError()).isFalse();
    }

    assertThat(park(parked, "greedy").toString()).contains("limit of 1000 calls", "may_have_run");
    assertThat(park(parked, "other").isError()).isFalse();
    clock.advance(Duration.ofMinutes(30));
    assertThat(park(parked, "greedy").isError()).isFalse();
  }

  @Test
  void aTokenWhoseWaitingCallsHoldTooMuchIsRefusedAlone() {
    FakeScheduler clock = new FakeScheduler();
    ParkedCalls parked = new ParkedCalls(clock);
    ObjectNode large = Json.object().put("text", "x".repeat((int) (ParkedCalls.MAX_BYTES / 2)));
    Supplier<Reply> parkLarge =
        () ->
            parked.park(
                new StatelessCall("tools/call", large, NOWHERE, "greedy", Optional.empty(), parked),
                Json.object());
    assertThat(parkLarge.get().isError()).isFalse();
    assertThat(parkLarge.get().isError()).isFalse();

    assertThat(parkLarge.get().toString()).contains("MB", "may_have_run");
    assertThat(park(parked, "other").isError()).isFalse();
    clock.advance(Duration.ofMinutes(30));
    assertThat(parkLarge.get().isError()).isFalse();
  }

  @Test
  void aSessionPastTheLimitIsRebuiltFromItsId() {
    Sessions sessions = new Sessions(new AccessToken(World.TOKEN));
    String oldest = sessions.create("", json("{'sampling': {}}"));
    WeakReference<AgentSession> kept = new WeakReference<>(sessions.find("", oldest).orElseThrow());

    IntStream.range(0, 12_000).forEach(more -> sessions.create("", Json.object()));

    Wait.untilAsserted(
        () -> {
          System.gc();
          assertThat(kept.get()).isNull();
        });
    assertThat(sessions.find("", oldest).orElseThrow().capabilities().has("sampling")).isTrue();
  }

  @Test
  void aSearchHasALimitOfHitsAndOfWords() {
    ArrayNode tools = Json.array();
    IntStream.range(0, 60).forEach(number -> tools.addObject().put("name", "thing_" + number));
    world.configure(world.remote("b").set("extra-tools", tools.toString()));
    Agent agent = world.start().agent("/mcp?tools=search");
    String padding =
        IntStream.range(0, 64).mapToObj(word -> "w" + word + " ").collect(Collectors.joining());

    assertThat(agent.text("host_search_tools", "query", "thing", "limit", 60).split("b_thing"))
        .hasSize(50 + 1);
    assertThat(agent.text("host_search_tools", "query", padding + "thing")).isEqualTo("[]");
  }

  @Test
  void onlyTheLatestCallsAreRecorded() {
    RunningHost host = world.start();
    Agent agent = host.agent();

    IntStream.rangeClosed(0, 50).forEach(call -> agent.text("host_status"));

    Wait.untilAsserted(
        () ->
            assertThat(host.get(Activity.class).scopes().get(0).snapshot().recent())
                .hasSize(50)
                .first()
                .returns(51L, ScopeActivity.RecentCall::number));
  }

  private static Reply park(ParkedCalls parked, String owner) {
    return parked.park(
        new StatelessCall("tools/call", Json.object(), NOWHERE, owner, Optional.empty(), parked),
        Json.object());
  }

  private static Socket post(RunningHost host, String headers, String body) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), host.port);
    socket.setSoTimeout((int) Wait.LIMIT.toMillis());
    String request =
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n%s"
            .formatted(World.TOKEN, headers, body);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static BufferedReader linesOf(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }
}
