package dev.pluginhost.upstream.connection;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.protocol.message.Revisions;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A stateless server whose tool gains an {@code x-mcp-header} without a word. */
class HeaderMismatchTest {
  @RegisterExtension final World world = new World();
  private final ScriptedHttp server = world.closeLater(new ScriptedHttp());
  private final AtomicInteger calls = new AtomicInteger();
  private volatile String region = "{'type': 'string'}";
  private Agent agent;

  @BeforeEach
  void connect() {
    server.on("POST /mcp", this::serve);
    ObjectNode config = Json.object();
    config
        .withObject("/mcp/a")
        .put("type", "remote")
        .put("url", server.url("/mcp"))
        .put("protocol", Revisions.MODERN);
    world.configure(config);
    RunningHost host = world.start();
    host.awaitState("a", "connected");
    agent = host.agent();
  }

  @Test
  void theCallIsMadeAgainWithTheHeadersOfTheNewSchema() {
    region = "{'type': 'string', 'x-mcp-header': 'Region'}";

    assertThat(agent.text("a_query", "region", "eu")).isEqualTo("ran in eu");

    assertThat(calls).hasValue(2);
    Wait.until(() -> agent.tools().toString().contains("x-mcp-header"));
  }

  @Test
  void withoutANewSchemaTheErrorIsTheAnswer() {
    JsonNode response = Wait.get(agent.call("a_query", "region", "eu"));

    assertThat(response.at("/error/code").asInt()).isEqualTo(Modern.HEADER_MISMATCH);
    assertThat(calls).hasValue(1);
  }

  private void serve(ScriptedHttp.Call call) throws IOException {
    JsonNode id = call.json().path("id");
    String method = call.json().path("method").asText();
    String given = call.header("Mcp-Param-Region");
    calls.addAndGet(method.equals("tools/call") ? 1 : 0);
    if (method.equals("tools/call") && given == null) {
      call.respond(400, JsonRpc.error(id, Modern.HEADER_MISMATCH, "Header mismatch"));
      return;
    }
    String result =
        switch (method) {
          case Modern.DISCOVER ->
              "{'supportedVersions': ['2026-07-28'], 'capabilities': {'tools': {}}}";
          case "tools/list" ->
              "{'tools': [{'name': 'query', 'inputSchema': {'type': 'object', 'properties': {'region': %s}}}]}"
                  .formatted(region);
          default -> "{'content': [{'type': 'text', 'text': 'ran in %s'}]}".formatted(given);
        };
    call.respond(200, JsonRpc.result(id, json(result)));
  }
}
