package dev.pluginhost.serve.endpoint;

import static dev.pluginhost.testing.TestFiles.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HttpEndpointTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";
  private static final String SESSION = "Mcp-Session-Id";

  @RegisterExtension final World world = new World();
  private final FakeServer server = world.remote("a");
  private RunningHost host;

  @BeforeEach
  void start() {
    world.configure(server, world.remote("@scope/b c"));
    host = world.start();
  }

  @Test
  void definitionsAndResultsPassWithUnknownFieldsAndEveryDigit() {
    ObjectNode tool =
        json(
            "{'name': 'rich', 'x-future': [1], 'inputSchema': {'type': 'object', 'anyOf': []}, '_meta': {'k': null}}");
    server.set("extra-tools", "[" + tool + "]");
    host.command("a", "restart");
    Agent agent = host.agent();
    ObjectNode result =
        json(
            "{'content': [{'type': 'hologram'}], 'structuredContent': {'n': 0.10000000000000000001, 'big': 123456789012345678901234567890}}");

    assertThat(agent.tools()).contains(tool.put("name", "a_rich"));
    assertThat(Wait.get(agent.call("a_raw", "result", result)).path("result"))
        .hasToString(result.toString());
    assertThat(agent.toolNames()).isSorted();
  }

  @Test
  void aServersOwnEndpointKeepsItsNamesAndInstructions() {
    Agent agent = host.agent("/mcp/%40scope%2Fb%20c");

    assertThat(agent.server.path("instructions").asText()).isEqualTo("Be kind.");
    assertThat(agent.text("echo", "text", "x")).isEqualTo("x");
    assertThat(host.agent().text("_scope_b_c_echo", "text", "y")).isEqualTo("y");
    assertThat(host.send("POST", "/mcp/nobody", PING.replace("ping", "initialize")).statusCode())
        .isEqualTo(404);
  }

  @Test
  void aCancellationThatOvertakesItsCallStillCancelsIt() {
    Agent agent = host.agent();
    agent.notify("notifications/cancelled", Json.object().put("requestId", agent.lastId() + 1));

    assertThat(Wait.get(agent.call("a_echo", "tag", "overtaken")).isMissingNode()).isTrue();

    assertThat(agent.text("a_echo", "text", "next")).isEqualTo("next");
    assertThat(server.runsOf("overtaken")).isZero();
  }

  @Test
  void aCancellationThatComesLateSparesTheNextRequestWithItsId() {
    Agent agent = host.agent();
    agent.text("a_echo", "text", "first");
    agent.notify("notifications/cancelled", Json.object().put("requestId", agent.lastId()));

    agent.useLastIdAgain();

    assertThat(agent.text("a_echo", "text", "again")).isEqualTo("again");
  }

  @Test
  void agentsWithTheSameRequestIdsGetTheirOwnAnswers() {
    List<Agent> agents = List.of(host.agent(), host.agent());
    Map<String, CompletableFuture<JsonNode>> calls = new HashMap<>();
    for (int i = 0; i < 40; i++) {
      calls.put("call " + i, agents.get(i % 2).call("a_echo", "text", "call " + i));
    }

    assertThat(calls)
        .allSatisfy((text, call) -> assertThat(Agent.textOf(Wait.get(call))).isEqualTo(text));
  }

  @Test
  void strangersAndBrokenRequestsAreTurnedAway() throws IOException {
    String session = host.agent().session();

    assertThat(status(PING, SESSION, session)).isEqualTo(200);
    assertThat(status(PING, SESSION, session, "Origin", host.url())).isEqualTo(200);
    assertThat(status(PING, SESSION, session, "Authorization", "Bearer " + World.TOKEN + "x"))
        .isEqualTo(401);
    assertThat(status(PING, SESSION, session, "Origin", "http://localhost:3000")).isEqualTo(403);
    assertThat(status(PING, SESSION, session, "MCP-Protocol-Version", "1999-01-01")).isEqualTo(400);
    assertThat(status(PING, SESSION, session.replace("..", ".e."))).isEqualTo(404);
    assertThat(status(PING)).isEqualTo(400);
    assertThat(
            Stream.of(
                "{\"jsonrpc\":", "[".repeat(100_000), "[]", "{\"id\":{},\"method\":\"ping\"}", ""))
        .allMatch(body -> status(body, SESSION, session) == 400);
    assertThat(rawStatus("GET /health HTTP/1.1\r\nHost: example.com")).contains("403");
    assertThat(rawStatus("GET /health HTTP/1.1\r\nHost: localhost")).contains("200");
    assertThat(rawStatus("HEAD /health HTTP/1.1\r\nHost: localhost")).contains("200");
    assertThat(rawStatus("GET /api/mcp HTTP/1.1\r\nHost: localhost")).contains("401");
    assertThat(
            rawStatus(
                "POST /mcp HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 999999999\r\nAuthorization: Bearer "
                    + World.TOKEN))
        .contains("413");
  }

  @Test
  void aBatchIsAnsweredAndAnEndedSessionIsGone() {
    String session = host.agent().session();

    assertThat(
            host.send(
                    "POST",
                    "/mcp",
                    "[" + PING + ",{\"method\":\"x\"}," + PING.replace("ping", "nope") + "]",
                    SESSION,
                    session)
                .body())
        .contains("\"result\":{}", "does not support nope");
    assertThat(host.send("DELETE", "/mcp", "", SESSION, session).statusCode()).isEqualTo(200);
    assertThat(status(PING, SESSION, session)).isEqualTo(404);
  }

  @Test
  void aSessionAndItsListOutliveTheHostEvenWithTheServerDown() {
    Agent agent = host.agent();
    String list = agent.tools().toString();
    host.close();
    server.goDown();

    agent.moveTo(world.start());

    assertThat(agent.tools().toString()).isEqualTo(list);
    server.comeUp();
    assertThat(agent.text("a_echo", "text", "same session")).isEqualTo("same session");
    assertThat(agent.listChanges()).isZero();
  }

  @Test
  void aResumedSessionIsToldOfWhatChangedWhileTheHostWasDown() {
    Agent agent = host.agent();
    agent.tools();
    host.close();
    world.configure(server);

    agent.moveTo(world.start());

    Wait.until(() -> agent.listChanges() == 1);
  }

  @Test
  void aChangeThatTheAgentHasNotFetchedIsAnnouncedAgainOnItsNextStream() {
    Agent agent = host.agent();
    agent.tools();
    host.command("a", "disconnect");
    Wait.until(() -> agent.listChanges() == 1);

    agent.moveTo(host);

    Wait.until(() -> agent.listChanges() == 2);
  }

  private int status(String body, String... headers) {
    return host.send("POST", "/mcp", body, headers).statusCode();
  }

  /** The JDK's client does not let a test choose these headers. */
  private String rawStatus(String head) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), host.port)) {
      socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }
}
