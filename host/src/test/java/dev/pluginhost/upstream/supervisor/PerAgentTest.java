package dev.pluginhost.upstream.supervisor;

import static dev.pluginhost.testing.TestFiles.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.upstream.supervisor.Presence.Sign;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PerAgentTest {
  private final Rig rig = new Rig();

  @BeforeEach
  void start() {
    rig.start(
        Settings.DEFAULTS
            .with(Setting.PER_AGENT, BooleanNode.TRUE)
            .with(Setting.MAX_AGENTS, IntNode.valueOf(2)));
  }

  @Test
  void anAgentPastTheLimitIsRefusedAndTheOthersKeepTheirProcesses() {
    List<Visitor> present = List.of(served("a", Sign.HERE), served("b", Sign.HERE));
    rig.clock.advance(Duration.ofMinutes(20));

    CompletableFuture<Reply> refused = new Visitor("c", Sign.HERE).call();

    assertThat(Rig.text(refused)).contains("limit of 2 agents", "maxAgents");
    assertThat(Undelivered.in(refused.join())).contains(Undelivered.NOT_RUN);
    present.forEach(agent -> assertThat(Rig.text(agent.call())).startsWith("ran"));
    assertThat(rig.far.wires).hasSize(2);
  }

  @Test
  void agentsThatHaveVanishedMakeWay() {
    served("stays", Sign.HERE);
    ScriptedServer.Wire kept = rig.far.last();

    for (int i = 0; i < 20; i++) {
      served("vanishes " + i, Sign.GONE);
    }

    assertThat(rig.far.open()).containsExactly(kept, rig.far.last());
  }

  @Test
  void anAgentWithoutAStreamMakesWayOnlyAfterAWhile() {
    served("a", Sign.UNKNOWN);
    served("b", Sign.UNKNOWN);
    Visitor late = new Visitor("c", Sign.HERE);
    assertThat(Rig.text(late.call())).contains("limit of 2 agents");

    rig.clock.advance(AgentLease.GRACE);

    assertThat(Rig.text(late.call())).startsWith("ran");
    assertThat(rig.far.open()).hasSize(2);
  }

  @Test
  void theProcessOfAVanishedAgentEndsSoonButNotDuringItsCall() {
    Visitor agent = served("a", Sign.GONE);
    rig.far.answers.remove("tools/call");
    CompletableFuture<Reply> call = agent.call();
    rig.clock.advance(Duration.ofMinutes(20));
    rig.far.last().answerAll();
    assertThat(Rig.text(call)).startsWith("ran");
    rig.clock.advance(Duration.ofMinutes(4));
    assertThat(rig.far.open()).hasSize(1);

    rig.clock.advance(Duration.ofMinutes(2));

    assertThat(rig.far.open()).isEmpty();
  }

  @Test
  void aServerThatIsDownIsNotRetriedForEverForNobody() {
    int timers = rig.clock.pendingTimers();
    served("a", Sign.UNKNOWN);
    rig.far.unreachable = true;
    rig.far.last().drop();

    rig.clock.advance(Duration.ofMinutes(31));

    assertThat(rig.state()).isEqualTo(ServerState.IDLE);
    assertThat(rig.clock.pendingTimers()).isEqualTo(timers);
  }

  @Test
  void aWishTakesNoPlaceAndOutlastsItsAgentsProcess() {
    List<String> heard = new ArrayList<>();
    for (String agent : List.of("x", "y", "a")) {
      rig.server.keep(Interest.inLogs(agent, LogLevel.INFO, (method, params) -> heard.add(agent)));
    }
    Visitor agent = served("a", Sign.HERE);
    rig.clock.advance(Duration.ofMinutes(31));
    assertThat(rig.far.open()).isEmpty();

    assertThat(agent.call()).isDone();
    rig.far.last().say(JsonRpc.notification(LogLevel.NOTIFICATION, json("{'level': 'error'}")));

    assertThat(heard).containsExactly("a");
  }

  private Visitor served(String name, Sign sign) {
    Visitor agent = new Visitor(name, sign);
    assertThat(Rig.text(agent.call())).startsWith("ran");
    return agent;
  }

  private final class Visitor implements Caller, Backchannel, Presence {
    private final String name;
    private final Sign sign;

    Visitor(String name, Sign sign) {
      this.name = name;
      this.sign = sign;
    }

    CompletableFuture<Reply> call() {
      return rig.server.request("tools/call", json("{'name': 'one'}"), this, false);
    }

    @Override
    public Sign sign() {
      return sign;
    }

    @Override
    public String sessionId() {
      return name;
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
      return Json.object();
    }

    @Override
    public Optional<LogLevel> logLevel() {
      return Optional.empty();
    }

    @Override
    public boolean canElicit() {
      return false;
    }

    @Override
    public CompletableFuture<Reply> elicit(ObjectNode params) {
      return ask(params);
    }

    @Override
    public CompletableFuture<Reply> ask(ObjectNode questions) {
      return Backchannel.NONE.ask(questions);
    }

    @Override
    public void progress(ObjectNode params) {}

    @Override
    public void notify(String method, ObjectNode params) {}
  }
}
