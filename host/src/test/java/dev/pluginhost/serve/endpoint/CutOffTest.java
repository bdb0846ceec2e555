package dev.pluginhost.serve.endpoint;

import static dev.pluginhost.testing.TestFiles.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RawPost;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** However a call is cut off, its agent is told whether it may have run. */
class CutOffTest {
  private static final String OUTCOME = "/result/_meta/dev.pluginhost~1outcome";

  @RegisterExtension final World world = new World();
  private final FakeServer server = world.remote("a").set("hold");

  @Test
  void byTheHostsStopWhileThePersonIsAsked() {
    world.configure(
        World.configOf(server)
            .<ObjectNode>setAll(
                json("{'permission': {'a_echo': 'ask'}, 'pluginHost': {'drainTimeout': 1}}")));
    RunningHost host = world.start();
    ObjectNode call = JsonRpc.request(1, "tools/call", json("{'name': 'a_echo'}"));
    String session = host.agent("/mcp", json("{'elicitation': {}}")).session();
    RawPost post = world.closeLater(new RawPost(host, call, "Mcp-Session-Id", session));
    Iterator<JsonNode> messages = post.messages().iterator();
    assertThat(messages.next().path("method").asText()).isEqualTo("elicitation/create");

    host.close();

    assertThat(Streams.stream(messages).filter(message -> message.has("result")))
        .singleElement()
        .matches(answer -> answer.at(OUTCOME).isTextual());
  }

  @Test
  void byTheEndOfItsSession() {
    world.configure(server);
    RunningHost host = world.start();
    Agent agent = host.agent();
    CompletableFuture<JsonNode> call = agent.call("a_hold", "tag", "cut");
    Wait.until(() -> server.runsOf("cut") == 1);

    host.send("DELETE", "/mcp", "", "Mcp-Session-Id", agent.session());

    assertThat(Wait.get(call).at(OUTCOME).asText()).isEqualTo("may_have_run");
    Wait.until(() -> server.events("notifications/cancelled").size() == 1);
  }

  @Test
  void byTheEndOfStandardInput() throws IOException {
    world.configure(server);
    RunningHost host = world.start();
    host.awaitState("a", "connected");
    String call = JsonRpc.request(1, "tools/call", json("{'name': 'a_hold'}")).toString();
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    host.get(StdioEndpoint.class).serve(new ByteArrayInputStream(call.getBytes(UTF_8)), out);

    assertThat(Json.parse(out.toByteArray()).at(OUTCOME).asText()).isEqualTo("may_have_run");
  }

  @Test
  void aStatelessAgentGetsTheMarkerToo() {
    TestFiles.write(world.project.resolve("opencode.json"), "{");
    ModernAgent agent = new ModernAgent(world.start().url() + "/mcp", Json.object());

    JsonNode unserved = agent.request("tools/call", json("{'name': 'a_echo'}"));
    JsonNode expired = agent.request("tools/call", json("{'name': 'a_echo', 'requestState': 'x'}"));

    assertThat(unserved.at(OUTCOME).asText()).isEqualTo("not_run");
    assertThat(unserved.at("/result/resultType").asText()).isEqualTo("complete");
    assertThat(Undelivered.in(Reply.in(expired))).contains(Undelivered.MAY_HAVE_RUN);
  }
}
