package dev.pluginhost.project.catalogue;

import static dev.pluginhost.testing.TestFiles.json;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.TrackedCaller;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.testing.FakeScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class InputRoundsTest {
  private final FakeScheduler clock = new FakeScheduler();
  private final CompletableFuture<Reply> question = new CompletableFuture<>();
  private int rounds;

  @Test
  void aServerThatNeverStopsAskingIsRefused() {
    Reply reply = run(round -> asking("roots/list")).join();

    assertThat(((Reply.Fault) reply).message()).contains("limit of 100 rounds");
    assertThat(Undelivered.in(reply)).contains(Undelivered.MAY_HAVE_RUN);
    assertThat(rounds).isEqualTo(100);
  }

  @Test
  void aCallWhoseInputTheAgentCannotGiveMayHaveRun() {
    question.complete(Reply.fault(-1, "the user closed the window"));

    for (String method : List.of("unheard/of", Backchannel.SAMPLING)) {
      Reply reply = run(round -> asking(method)).join();
      assertThat(reply).isInstanceOf(Reply.Fault.class);
      assertThat(Undelivered.in(reply)).contains(Undelivered.MAY_HAVE_RUN);
    }
  }

  @Test
  void aCallThatWasBegunIsNeverSaidNotToHaveRun() {
    Reply gone = Undelivered.NOT_RUN.reply(true, "It exited\nThe call did not run.");

    Reply reply = run(round -> round == 1 ? asking("roots/list") : gone).join();

    assertThat(Undelivered.in(reply)).contains(Undelivered.MAY_HAVE_RUN);
    assertThat(reply.toString()).contains("It exited").doesNotContain("did not run");
  }

  @Test
  void theWaitForInputSpendsTheDeadline() {
    CompletableFuture<Reply> reply = run(round -> asking(Backchannel.SAMPLING));

    clock.advance(Duration.ofHours(1));

    assertThat(Undelivered.in(reply.getNow(null))).contains(Undelivered.MAY_HAVE_RUN);
    assertThat(question).isCancelled();
    assertThat(rounds).isOne();
  }

  private static Reply asking(String method) {
    return new Reply.Result(
        json(
            "{'resultType': 'input_required', 'inputRequests': {'q': {'method': '"
                + method
                + "'}}}"));
  }

  private CompletableFuture<Reply> run(IntFunction<Reply> server) {
    Caller caller = new TrackedCaller(new SilentAgent(), Settings.DEFAULTS.deadlineFromNow(clock));
    return new InputRounds(
            params -> completedFuture(server.apply(++rounds)),
            caller,
            true,
            "a",
            Path.of("").toAbsolutePath())
        .run(Json.object());
  }

  /** Offers sampling, and never answers. */
  private final class SilentAgent implements Caller, Backchannel {
    @Override
    public String sessionId() {
      return "session";
    }

    @Override
    public void progress(ObjectNode params) {}

    @Override
    public boolean canElicit() {
      return false;
    }

    @Override
    public CompletableFuture<Reply> elicit(ObjectNode params) {
      return question;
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
      return json("{'sampling': {}}");
    }

    @Override
    public Optional<LogLevel> logLevel() {
      return Optional.empty();
    }

    @Override
    public void notify(String method, ObjectNode params) {}

    @Override
    public CompletableFuture<Reply> ask(ObjectNode questions) {
      return question;
    }
  }
}
