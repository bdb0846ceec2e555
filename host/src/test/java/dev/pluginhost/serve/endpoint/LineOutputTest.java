package dev.pluginhost.serve.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.Wait;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** The agent reads when the test lets the writer run. */
class LineOutputTest {
  private static final int LIMIT = 1 << 20;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final Queue<Runnable> writer = new ConcurrentLinkedQueue<>();
  private final LineOutput output = new LineOutput(out, writer::add, LIMIT);

  @Test
  void anAnswerPastTheLimitIsReplacedUntilTheAgentHasCaughtUp() {
    answer(1, LIMIT);
    answer(2, LIMIT);
    answer(3, 10);
    List<JsonNode> lines = read();
    answer(4, LIMIT);

    assertThat(lines).extracting(line -> line.path("id").asInt()).containsExactly(1, 2, 3);
    assertThat(Agent.textOf(lines.get(0))).hasSize(LIMIT);
    assertThat(Agent.failureOf(lines.get(1))).contains("limit of 1 MB unread");
    assertThat(Undelivered.in(Reply.in(lines.get(1)))).contains(Undelivered.MAY_HAVE_RUN);
    assertThat(Agent.textOf(lines.get(2))).hasSize(10);
    assertThat(Agent.textOf(read().get(0))).hasSize(LIMIT);
  }

  @Test
  void noticesPastTheLimitAreDropped() {
    for (int i = 0; i <= LineOutput.MAX_NOTICES; i++) {
      output.offer(JsonRpc.notification("notice"));
    }

    assertThat(read()).hasSize(LineOutput.MAX_NOTICES);
  }

  @Test
  void pastTheLimitOfMessagesTheNextRequestWaits() throws InterruptedException {
    for (int id = 0; id < LineOutput.MAX_MESSAGES; id++) {
      output.awaitRoom();
      answer(id, 1);
    }
    Thread reader = new Thread(output::awaitRoom);
    reader.start();
    Wait.until(() -> reader.getState() == Thread.State.WAITING);

    assertThat(read()).hasSize(LineOutput.MAX_MESSAGES);
    reader.join();
  }

  private void answer(int id, int chars) {
    ObjectNode request = JsonRpc.request(id, "tools/call", Json.object());
    ObjectNode result = Json.object();
    result.putArray("content").addObject().put("text", "x".repeat(chars));
    output.answer(request, JsonRpc.result(request.path("id"), result));
  }

  private List<JsonNode> read() {
    writer.remove().run();
    String text = out.toString(UTF_8);
    out.reset();
    return text.lines().<JsonNode>map(JsonLines::parse).toList();
  }
}
