package dev.pluginhost.upstream.transport.http;

import static dev.pluginhost.testing.TestFiles.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that runs each call, and then responds as the test says. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AtMostOnceTest {
  private static final String LOST = "Session not found";

  private final World world = new World();
  private final ScriptedHttp server = world.closeLater(new ScriptedHttp());
  private final AtomicInteger sessions = new AtomicInteger();
  private final AtomicInteger runs = new AtomicInteger();
  private volatile ScriptedHttp.Handler afterRun = AtMostOnceTest::succeed;
  private Agent agent;

  @BeforeAll
  void connect() {
    server.on("POST /mcp", this::serve);
    ObjectNode config = Json.object();
    config.withObject("/mcp/a").put("type", "remote").put("url", server.url("/mcp"));
    world.configure(config);
    RunningHost host = world.start();
    host.awaitState("a", "connected");
    agent = host.agent();
  }

  @AfterAll
  void close() throws IOException {
    world.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {202, 307, 400, 401, 403, 404, 429, 500, 503})
  void anAnswerUnderTheCallsOwnIdIsPassedOnWhateverItsStatus(int status) {
    JsonNode response =
        callOnce(call -> call.with("Location", "/mcp").respond(status, error(call, LOST)));

    assertThat(response.path("error"))
        .isEqualTo(json("{'code': -32001, 'message': '" + LOST + "'}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'result': RESULT, 'id': ID}",
        "{'id': 'ID', 'result': RESULT}",
        "{'id': ID.0, 'result': RESULT}",
        "[{'method': 'noise'}, {'id': ID, 'result': RESULT}]",
        "{'extra': 'café', 'result': RESULT, 'id': ID}",
        "event: message\ndata: {'id': ID, 'result': RESULT}\n\n"
      })
  void andWhateverItsForm(String form) {
    JsonNode response =
        callOnce(
            call -> {
              byte[] body =
                  form.replace("ID", call.json().path("id").asText())
                      .replace("RESULT", "{'content': [{'type': 'text', 'text': '" + LOST + "'}]}")
                      .replace('\'', '"')
                      .getBytes(ISO_8859_1);
              call.exchange().sendResponseHeaders(404, body.length);
              call.exchange().getResponseBody().write(body);
              call.end();
            });

    assertThat(Agent.textOf(response)).isEqualTo(LOST);
  }

  @ParameterizedTest
  @CsvSource({
    "404, No such invoice, 1",
    "400, No valid session ID provided, 1",
    "400, Browser session not found, 0",
    "401, The shop wants a login, 0",
    "500, Session not found, 0"
  })
  void whetherTheSessionIsOverIsAnotherQuestion(int status, String words, int newSessions) {
    int before = sessions.get();

    callOnce(call -> call.respond(status, error(call, words)));

    assertThat(sessions.get() - before).isEqualTo(newSessions);
  }

  @ParameterizedTest
  @CsvSource({
    "302, , MAY_HAVE_RUN",
    "400, Browser session not found, MAY_HAVE_RUN",
    "403, , MAY_HAVE_RUN",
    "408, , MAY_HAVE_RUN",
    "409, , MAY_HAVE_RUN",
    "429, , MAY_HAVE_RUN",
    "503, Session not found, MAY_HAVE_RUN",
    "202, , MAY_HAVE_RUN",
    "415, , NOT_RUN"
  })
  void aBareStatusSaysNotRunOnlyIfItProvesIt(int status, String words, Undelivered marker) {
    JsonNode response = callOnce(call -> call.respond(status, Strings.nullToEmpty(words)));

    assertThat(Undelivered.in(Reply.in(response))).contains(marker);
  }

  @Test
  void anErrorUnderAnotherIdEndsTheCallWithItsWords() {
    JsonNode response =
        callOnce(call -> call.respond(200, JsonRpc.error(TextNode.valueOf("x"), -1, "gave up")));

    assertThat(Agent.failureOf(response)).contains("another id", "gave up", "may have run");
  }

  @Test
  void anAnswerInABatchEndsAStreamThatCouldBeResumed() {
    Wire wire = new Wire(world, server.url("/batch"));
    wire.transport.negotiated("2025-03-26");
    server.on(
        "POST /batch", call -> call.stream("id: 1\ndata: [{\"id\":7,\"result\":{}}]\n\n").end());

    assertThat(wire.send(JsonRpc.request(7, "tools/call", Json.object())))
        .isEqualTo(SendOutcome.SENT);
  }

  /** Checks that the call ran once, and that the next one works. */
  private JsonNode callOnce(ScriptedHttp.Handler respond) {
    // The host has seen that there is no GET stream, on which an answer could still come.
    Wait.until(() -> server.calls("GET /mcp").size() == sessions.get());
    runs.set(0);
    afterRun = respond;
    JsonNode response = Wait.get(agent.call("a_pay"));
    afterRun = AtMostOnceTest::succeed;
    assertThat(runs).as("runs").hasValue(1);
    assertThat(agent.text("a_pay")).isEqualTo("paid");
    return response;
  }

  private void serve(ScriptedHttp.Call call) throws Exception {
    switch (call.json().path("method").asText()) {
      case "initialize" ->
          answer(
              call.with("Mcp-Session-Id", "s" + sessions.incrementAndGet()),
              "{'protocolVersion': '2025-11-25', 'capabilities': {'tools': {}}}");
      case "tools/list" -> answer(call, "{'tools': [{'name': 'pay'}]}");
      case "ping" -> answer(call, "{}");
      case "tools/call" -> {
        runs.incrementAndGet();
        afterRun.handle(call);
      }
      default -> call.respond(202, "");
    }
  }

  private static void succeed(ScriptedHttp.Call call) throws IOException {
    answer(call, "{'content': [{'type': 'text', 'text': 'paid'}]}");
  }

  private static void answer(ScriptedHttp.Call call, String result) throws IOException {
    call.respond(200, JsonRpc.result(call.json().path("id"), json(result)));
  }

  private static JsonNode error(ScriptedHttp.Call call, String message) {
    return JsonRpc.error(call.json().path("id"), -32001, message);
  }
}
