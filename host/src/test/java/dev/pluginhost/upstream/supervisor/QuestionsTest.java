package dev.pluginhost.upstream.supervisor;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A server's questions on a transport that cannot say which call they belong to. */
class QuestionsTest {
  private final Rig rig = new Rig();
  private ScriptedServer.Wire wire;

  @BeforeEach
  void connect() {
    rig.start(Settings.DEFAULTS);
    rig.far.answers.remove("tools/call");
    wire = rig.far.last();
  }

  @Test
  void aQuestionStandsUntilEveryCallThatMayHaveCausedItHasEnded() {
    Person person = new Person();
    JsonNode older = person.call();
    JsonNode newer = person.call();
    wire.say(JsonRpc.request(90, Backchannel.ELICITATION, json("{'message': 'Sure?'}")));

    wire.answer(newer);
    assertThat(person.answer).isNotDone();

    wire.answer(older);
    assertThat(person.answer).isCancelled();
  }

  @Test
  void theEndOfAVisitToAUrlIsToldToWhoeverWasSentThere() {
    Person sent = new Person();
    Person other = new Person();
    wire.say(
        JsonRpc.error(
            sent.call().path("id"),
            json(
                "{'code': -32042, 'message': 'Visit', 'data': {'elicitations': [{'elicitationId': 'e'}]}}")));
    other.call();

    wire.say(
        JsonRpc.notification(Backchannel.ELICITATION_COMPLETE, json("{'elicitationId': 'e'}")));

    assertThat(sent.told).containsExactly(Backchannel.ELICITATION_COMPLETE);
    assertThat(other.told).isEmpty();
  }

  @Test
  void aQuestionPastTheLimitIsDeclined() {
    new Person().call();
    int before = wire.received.size();

    for (int id = 1; id <= 257; id++) {
      wire.say(JsonRpc.request(id, Backchannel.ELICITATION, json("{'message': 'Sure?'}")));
    }

    assertThat(wire.received).hasSize(before + 1);
    assertThat(wire.received.get(before).toString()).contains("257", "limit of 256 open questions");
  }

  private final class Person implements Caller, Backchannel {
    final CompletableFuture<Reply> answer = new CompletableFuture<>();
    final List<String> told = new ArrayList<>();

    /** The request as the server got it. */
    JsonNode call() {
      assertThat(rig.server.request("tools/call", json("{'name': 'one'}"), this, false))
          .isNotDone();
      return wire.unanswered.get(wire.unanswered.size() - 1);
    }

    @Override
    public String sessionId() {
      return "test";
    }

    @Override
    public void progress(ObjectNode params) {}

    @Override
    public boolean canElicit() {
      return true;
    }

    @Override
    public CompletableFuture<Reply> elicit(ObjectNode params) {
      return answer;
    }

    @Override
    public Backchannel backchannel() {
      return this;
    }

    @Override
    public Object conversation() {
      return this;
    }

    @Override
    public ObjectNode capabilities() {
      return json("{'elicitation': {}}");
    }

    @Override
    public Optional<LogLevel> logLevel() {
      return Optional.empty();
    }

    @Override
    public void notify(String method, ObjectNode params) {
      told.add(method);
    }

    @Override
    public CompletableFuture<Reply> ask(ObjectNode questions) {
      return answer;
    }
  }
}
