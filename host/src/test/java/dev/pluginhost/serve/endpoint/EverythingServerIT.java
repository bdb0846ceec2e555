package dev.pluginhost.serve.endpoint;

import static dev.pluginhost.testing.TestFiles.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.NodePackages;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.connection.Roots;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Each tool, prompt and resource of {@code server-everything} gives through the host what it gives
 * directly.
 */
@Tag("needs-node")
class EverythingServerIT {
  private static final ObjectNode CAPABILITIES =
      json("{'elicitation': {'form': {}, 'url': {}}, 'sampling': {}, 'roots': {}}");

  /** Times, ids and the environment differ from run to run, with or without the host. */
  private static final Pattern VOLATILE =
      Pattern.compile(
          "\\d{1,2}:\\d\\d:\\d\\d|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\"blob\":\"UmVzb3VyY2[^\"]*|\"text\":\"\\{\\\\n  \\\\\"[^\"]*\": .*PATH.*");

  private static final ObjectNode ARGUMENTS =
      json(
          "{'message': 'hi', 'a': 1, 'b': 2, 'prompt': 'hi', 'messageType': 'success', 'location': 'Chicago', 'duration': 0.05, 'steps': 1, 'topic': 'x',"
              + " 'data': 'data:text/plain,hi', 'outputType': 'resource', 'url': 'https://example.com/', 'elicitationId': 'fixed'}");
  private static final ObjectNode PROMPT_ARGUMENTS =
      json(
          "{'city': 'Oslo', 'department': 'Sales', 'name': 'David', 'resourceType': 'Text', 'resourceId': '1'}");

  @RegisterExtension final World world = new World();

  @Test
  void beforeAndAfterAKillAndForAnAgentOfEitherEra() throws IOException {
    List<String> command = NodePackages.command("server-everything");
    world.configure(
        Json.object()
            .set(
                "mcp",
                Json.object().set("e", Json.object().set("command", PlainJson.tree(command)))));
    RunningHost host = world.startJar();
    host.awaitState("e", "connected");
    Map<String, String> direct = survey(directly(command));
    assertThat(direct).hasSizeGreaterThan(25);

    Agent legacy = host.agent("/mcp/e", CAPABILITIES);
    legacy.answerWith(this::answer);
    ModernAgent modern = new ModernAgent(host.url() + "/mcp/e", CAPABILITIES);
    List<BiFunction<String, ObjectNode, JsonNode>> agents =
        List.of(
            (method, params) -> Wait.get(legacy.request(method, params)),
            (method, params) -> modern.complete(method, params, this::answer));
    for (int kills = 0; kills < 2; kills++) {
      for (BiFunction<String, ObjectNode, JsonNode> agent : agents) {
        Wait.until(() -> legacy.toolNames().contains("get-roots-list"));
        assertThat(survey(agent)).containsExactlyInAnyOrderEntriesOf(direct);
      }
      int restarts = kills;
      host.process().children().forEach(ProcessHandle::destroyForcibly);
      Wait.until(() -> host.status("e").path("restarts").asInt() > restarts);
    }
  }

  private Map<String, String> survey(BiFunction<String, ObjectNode, JsonNode> ask) {
    Map<String, String> seen = new TreeMap<>();
    Function<ListKind, JsonNode> list =
        kind -> ask.apply(kind.method, Json.object()).path("result").path(kind.field);
    for (ListKind kind : ListKind.values()) {
      for (JsonNode item : list.apply(kind)) {
        String key = item.path(kind.key).asText();
        JsonNode response =
            switch (kind) {
              case TOOLS ->
                  ask.apply(
                      "tools/call", Json.object().put("name", key).set("arguments", ARGUMENTS));
              case PROMPTS ->
                  ask.apply(
                      "prompts/get",
                      Json.object().put("name", key).set("arguments", PROMPT_ARGUMENTS));
              case RESOURCES, TEMPLATES ->
                  ask.apply(
                      "resources/read", Json.object().put("uri", key.replaceAll("\\{.*}", "1")));
            };
        if (key.startsWith("toggle-")) {
          // Back again, so that the next survey finds it as this one did.
          JsonNode unused =
              ask.apply("tools/call", Json.object().put("name", key).set("arguments", ARGUMENTS));
        }
        JsonNode outcome =
            response.get("result") instanceof ObjectNode result
                ? Modern.withoutMeta(result, Modern.SERVER_INFO)
                    .without(List.of("resultType", "ttlMs", "cacheScope"))
                : response.path("error");
        seen.put(
            kind + " " + key, item + " " + VOLATILE.matcher(outcome.toString()).replaceAll("~"));
      }
    }
    return seen;
  }

  private JsonNode answer(JsonNode question) {
    return switch (question.path("method").asText()) {
      case Backchannel.ROOTS -> Roots.of(world.project);
      case Backchannel.SAMPLING ->
          json(
              "{'role': 'assistant', 'model': 'm', 'content': {'type': 'text', 'text': 'sampled'}}");
      default -> json("{'action': 'decline'}");
    };
  }

  /** A bare client on the server's own pipes. */
  private BiFunction<String, ObjectNode, JsonNode> directly(List<String> command)
      throws IOException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    world.closeLater(process::destroyForcibly);
    PrintWriter in = new PrintWriter(process.outputWriter(UTF_8), true);
    BufferedReader out = process.inputReader(UTF_8);
    AtomicLong ids = new AtomicLong();
    BiFunction<String, ObjectNode, JsonNode> client =
        (method, params) -> {
          in.println(JsonRpc.request(ids.incrementAndGet(), method, params));
          while (true) {
            JsonNode message = TestFiles.unchecked(() -> Json.parse(out.readLine()));
            if (!message.has("method")) {
              return message;
            }
            if (message.has("id")) {
              in.println(JsonRpc.result(message.path("id"), answer(message)));
            }
          }
        };
    JsonNode unused =
        client.apply(
            "initialize",
            json("{'protocolVersion': '2025-11-25', 'clientInfo': {'name': 'test', 'version': '1'}}")
                .set("capabilities", CAPABILITIES));
    in.println(JsonRpc.notification("notifications/initialized"));
    Wait.until(
        () -> client.apply("tools/list", Json.object()).toString().contains("get-roots-list"));
    return client;
  }
}
