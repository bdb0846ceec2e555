package dev.pluginhost.serve.endpoint;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Agents of both eras, through the host, to a server of each. The tests of one era share a host.
 */
class PairingTest {
  private static final ObjectNode ANSWERS_ALL = json("{'elicitation': {}, 'sampling': {}}");
  private static final String WATCHED = "test://watched-resource";

  @Nested
  class LegacyServer extends Pairings {
    LegacyServer() {
      super("legacy");
    }

    @Test
    void aQuestionWhoseCauseCannotBeToldIsDeclinedAndReachesNobody() {
      Agent holder = host.agent("/mcp", ANSWERS_ALL);
      Agent asker = host.agent("/mcp", ANSWERS_ALL);
      List<JsonNode> asked = new CopyOnWriteArrayList<>();
      Stream.of(holder, asker)
          .forEach(
              agent ->
                  agent.answerWith(question -> Json.object().put("noted", asked.add(question))));
      server.set("hold");
      CompletableFuture<JsonNode> held = holder.call("f_hold", "tag", "other agent");
      Wait.until(() -> server.runsOf("other agent") == 1);

      assertThat(asker.failure("f_test_elicitation")).contains("cannot tell which agent");

      server.clear("hold");
      Wait.get(held);
      assertThat(asked).isEmpty();
    }
  }

  @Nested
  class ModernServer extends Pairings {
    ModernServer() {
      super("2026-07-28");
    }

    @Test
    void aStructuredResultThatIsNoObjectIsWrappedForALegacyAgentOnly() {
      assertThat(Wait.get(host.agent().call("f_numbers")).at("/result/structuredContent"))
          .hasToString("{\"result\":[1]}");
      assertThat(
              modern
                  .request("tools/call", json("{'name': 'f_numbers'}"))
                  .at("/result/structuredContent"))
          .hasToString("[1]");
    }

    @Test
    void aModernAgentCancelsByClosingItsResponse() {
      server.set("hold");
      int cancelled = server.events("notifications/cancelled").size();

      modern.open("tools/call", json("{'name': 'f_hold'}")).close();

      Wait.until(() -> server.events("notifications/cancelled").size() > cancelled);
      server.clear("hold");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Pairings {
    final World world = new World();
    final LocalFakeServer server = world.fixture("f");
    final RunningHost host;
    ModernAgent modern;

    Pairings(String protocol) {
      ObjectNode config = World.configOf(server, world.remote("plain"));
      config.withObject("/mcp/f").put("protocol", protocol);
      config.withObject("/permission").put("f_test_simple_text", "ask");
      world.configure(config);
      host = world.start();
      host.awaitState("f", "connected");
    }

    @BeforeEach
    void newAgent() {
      modern = new ModernAgent(host.url() + "/mcp", ANSWERS_ALL);
    }

    @AfterAll
    void stop() throws IOException {
      world.close();
    }

    @Test
    void promptsResourcesCompletionsAndInstructionsAreAggregated() {
      Agent agent = host.agent();

      assertThat(agent.server.path("instructions").asText())
          .containsSubsequence("# Server f", "Use the fixtures.", "# Server plain", "Be kind.");
      assertThat(agent.result("prompts/list", Json.object()).findValuesAsText("name"))
          .contains("f_test_simple_prompt")
          .isSorted();
      assertThat(
              agent
                  .result(
                      "prompts/get",
                      json("{'name': 'f_test_prompt_with_arguments', 'arguments': {'arg1': 'x'}}"))
                  .toString())
          .contains("arg1=x");
      assertThat(
              agent
                  .result(
                      "completion/complete",
                      json("{'ref': {'type': 'ref/prompt', 'name': 'f_test_simple_prompt'}}"))
                  .at("/completion/values/0")
                  .asText())
          .isEqualTo("test_simple_prompt");
      assertThat(agent.result("resources/list", Json.object()).findValuesAsText("uri"))
          .contains(WATCHED);
      assertThat(Stream.of("test://static-text", "test://template/9/data", "test://unlisted"))
          .allSatisfy(
              uri ->
                  assertThat(
                          agent
                              .result("resources/read", Json.object().put("uri", uri))
                              .at("/contents/0/uri")
                              .asText())
                      .isEqualTo(uri));
      assertThat(host.agent("/mcp/f").result("vendor/hello", Json.object()).has("hello")).isTrue();
    }

    @Test
    void eachAgentGetsItsOwnErasShapes() {
      ObjectNode missing = json("{'uri': 'test://missing'}");

      assertThat(
              Wait.get(host.agent().request("resources/read", missing)).at("/error/code").asInt())
          .isEqualTo(-32002);
      assertThat(modern.request("resources/read", missing).at("/error/code").asInt())
          .isEqualTo(-32602);
      assertThat(
              Wait.get(host.agent().call("f_test_image_content")).path("result").has("resultType"))
          .isFalse();
      assertThat(modern.request("tools/list", Json.object()).path("result").properties())
          .extracting(Map.Entry::getKey)
          .contains("resultType", "ttlMs", "cacheScope");
      assertThat(modern.request("ping", Json.object()).at("/error/code").asInt())
          .isEqualTo(JsonRpc.METHOD_NOT_FOUND);
    }

    @Test
    void headersMustAgreeWithTheBodyAndTraceContextReachesTheServer() {
      ObjectNode call = json("{'name': 'f_meta', 'arguments': {'region': 'é'}}");

      assertThat(modern.request("tools/call", call).at("/error/code").asInt())
          .isEqualTo(Modern.HEADER_MISMATCH);
      assertThat(
              modern
                  .request("tools/call", json("{'name': 'f_meta'}"), "Mcp-Name", "f_hold")
                  .at("/error/code")
                  .asInt())
          .isEqualTo(Modern.HEADER_MISMATCH);
      assertThat(
              modern
                  .request(
                      "tools/call",
                      call,
                      "Mcp-Param-Region",
                      "=?base64?w6k=?=",
                      "traceparent",
                      "00-ab-cd-01")
                  .at("/result/structuredContent/traceparent")
                  .asText())
          .isEqualTo("00-ab-cd-01");
    }

    @Test
    void questionsReachTheAgentThatCalledInEveryRound() {
      Agent agent = host.agent("/mcp", ANSWERS_ALL);
      UnaryOperator<JsonNode> answers =
          question -> json("{'action': 'accept', 'content': {'name': 'Ada', 'color': 'teal'}}");
      agent.answerWith(answers);

      assertThat(agent.text("f_test_input_required_result_multi_round"))
          .contains("step1", "step2", "teal");
      assertThat(
              Agent.textOf(
                  modern.complete(
                      "tools/call",
                      json("{'name': 'f_test_input_required_result_multi_round'}"),
                      answers)))
          .contains("step1", "step2", "teal");
      assertThat(agent.text("f_test_input_required_result_multiple_inputs"))
          .contains("greeting", world.project.toUri().toString().replaceFirst("/$", ""));
      assertThat(Wait.get(host.agent().call("f_test_sampling")).toString())
          .contains("does not support");
    }

    @Test
    void aQuestionNamesItsServerWhereTheAgentCannotTell() {
      Map<String, String> messages = new ConcurrentHashMap<>();
      for (String path : List.of("/mcp", "/mcp/f")) {
        Agent agent = host.agent(path, ANSWERS_ALL);
        agent.answerWith(
            question -> {
              messages.putIfAbsent(path, question.at("/params/message").asText());
              return json("{'action': 'accept', 'content': {'name': 'Ada', 'color': 'teal'}}");
            });
        agent.text((path.equals("/mcp") ? "f_" : "") + "test_input_required_result_multi_round");
      }

      assertThat(messages.get("/mcp"))
          .isEqualTo("The server \"f\" asks: " + messages.get("/mcp/f"));
    }

    @Test
    void aModernAgentIsAskedForARulesApprovalAndItsStateWorksOnce() {
      ObjectNode call = json("{'name': 'f_test_simple_text', 'arguments': {'tag': 'approved'}}");
      JsonNode asked = modern.request("tools/call", call).path("result");
      ObjectNode retry = call.deepCopy().set("requestState", asked.path("requestState"));
      retry
          .putObject("inputResponses")
          .set(
              asked.path("inputRequests").fieldNames().next(),
              json("{'action': 'accept', 'content': {'allow': true}}"));

      assertThat(modern.request("tools/call", retry.deepCopy().put("name", "f_meta")).has("error"))
          .isTrue();
      assertThat(Agent.textOf(modern.request("tools/call", retry))).contains("simple text");
      assertThat(modern.request("tools/call", retry).at("/error/message").asText())
          .contains("unknown, used or expired");
      assertThat(server.runsOf("approved")).isOne();
    }

    @Test
    void logsGoToAModernAgentOnlyIfItsRequestSetsALevel() {
      modern.request("tools/call", json("{'name': 'f_test_logging_tool'}"));
      assertThat(modern.notifications).isEmpty();

      modern.meta.put(Modern.LOG_LEVEL, "info");
      modern.request("tools/call", json("{'name': 'f_test_logging_tool'}"));
      assertThat(modern.notifications).hasSize(1);
    }

    @Test
    void subscriptionsTheLogLevelAndTheListsSurviveAKill() {
      Agent agent = host.agent();
      Agent bystander = host.agent();
      agent.result("resources/subscribe", Json.object().put("uri", WATCHED));
      agent.result("logging/setLevel", json("{'level': 'info'}"));
      JsonNode prompts = agent.result("prompts/list", Json.object());
      try (Stream<JsonNode> stream =
          modern.open(
              Modern.LISTEN,
              json("{'notifications': {'resourceSubscriptions': ['" + WATCHED + "']}}"))) {
        Iterator<JsonNode> heard = stream.iterator();
        assertThat(heard.next().at("/params/notifications/resourceSubscriptions/0").asText())
            .isEqualTo(WATCHED);

        server.goDown();
        host.awaitState("f", "degraded");
        assertThat(agent.result("prompts/list", Json.object())).isEqualTo(prompts);
        assertThat(
                Wait.get(agent.request("prompts/get", json("{'name': 'f_test_simple_prompt'}")))
                    .at("/error/message")
                    .asText())
            .contains("unavailable");
        server.comeUp();
        bystander.text("f_touch");
        agent.text("f_test_logging_tool");

        assertThat(heard.next().path("params"))
            .isEqualTo(
                Json.object()
                    .put("uri", WATCHED)
                    .set("_meta", Json.object().put(Modern.SUBSCRIPTION, 7)));
      }
      Wait.until(() -> agent.notified("notifications/resources/updated").size() == 1);
      assertThat(agent.notified(LogLevel.NOTIFICATION)).hasSize(1);
      assertThat(bystander.notifications).isEmpty();
      agent.result("resources/unsubscribe", Json.object().put("uri", WATCHED));
    }
  }
}
