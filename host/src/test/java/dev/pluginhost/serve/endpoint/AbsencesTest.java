package dev.pluginhost.serve.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testing.FakeScheduler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AbsencesTest {
  private final FakeScheduler clock = new FakeScheduler();
  private final Absences absences = new Absences(clock);
  private final AgentSession session = new AgentSession("s", Json.object(), false);

  @Test
  void aCallThatNobodyWaitsForGetsTimeToFinishAndIsThenCancelled() {
    Outlet cut = new Nowhere();
    CompletableFuture<Reply> abandoned = open(1, cut);
    CompletableFuture<Reply> awaited = open(2, new Nowhere());

    absences.onResponseOver(session, cut, abandoned);
    clock.advance(Duration.ofSeconds(119));
    assertThat(abandoned).isNotDone();
    clock.advance(Duration.ofSeconds(1));

    assertThat(abandoned).isCancelled();
    assertThat(awaited).isNotDone();
  }

  @Test
  void wishesEndHalfAnHourAfterTheAgentWasLastThere() {
    CompletableFuture<Void> wish = session.wish("test://resource");
    absences.onLeft(session);
    CompletableFuture<Reply> longCall = open(1, new Nowhere());
    clock.advance(Duration.ofHours(1));
    longCall.cancel(true);
    absences.onLeft(session);
    clock.advance(Duration.ofMinutes(20));
    absences.onLeft(session);

    clock.advance(Duration.ofMinutes(29));
    assertThat(wish).isNotDone();
    clock.advance(Duration.ofMinutes(1));
    assertThat(wish).isDone();
  }

  private CompletableFuture<Reply> open(int id, Outlet outlet) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    session.track(IntNode.valueOf(id), reply, outlet, reason -> {});
    return reply;
  }

  private static final class Nowhere implements Outlet {
    @Override
    public void send(JsonNode message) {}

    @Override
    public void offer(JsonNode message) {}
  }
}
