package dev.pluginhost.upstream.supervisor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.project.catalogue.CatalogueStore;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Random interleavings of everything that can happen to a server, checked against the promises
 * after each step. {@code -Dmodel.seeds} says how many, and {@code -Dmodel.seed} the first.
 */
class SupervisorModelTest {
  private static final Logger LOG = Logger.getLogger("dev.pluginhost");
  private static final Settings SETTINGS =
      Settings.DEFAULTS.with(Setting.EXECUTION_TIMEOUT, Duration.ofSeconds(45));
  private static final Pattern FAILED_BY = Pattern.compile("unavailable: .*wire (\\d+)");

  enum Kind {
    CALL(8),
    ANSWER(14),
    TIMER(6),
    DROP(2),
    BREAK_SILENTLY(2),
    REJECT(1),
    ANSWER_UNDER_HTTP_ERROR(4),
    LOSE_ANSWERS(1),
    TOGGLE_REACHABLE(1),
    CANCEL(1),
    DISCONNECT(1),
    CONNECT(2),
    RESTART(1),
    RECONFIGURE(1),
    SHUT_DOWN(0);

    final int weight;

    Kind(int weight) {
      this.weight = weight;
    }
  }

  record Step(Kind kind, int pick) {}

  @BeforeEach
  void quiet() {
    LOG.setLevel(Level.SEVERE);
  }

  @AfterEach
  void loud() {
    LOG.setLevel(null);
  }

  @Test
  void thePromisesHold() {
    long first = Long.getLong("model.seed", 0);
    for (long seed = first; seed < first + Long.getLong("model.seeds", 500); seed++) {
      List<Step> history = history(seed);
      if (failureOf(history).isPresent()) {
        List<Step> shortest = shrunk(history);
        fail(
            "-Dmodel.seed=%d fails, and so do these of its steps: %s".formatted(seed, shortest),
            failureOf(shortest).orElseThrow());
      }
    }
  }

  private static List<Step> history(long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    List<Kind> urn =
        Arrays.stream(Kind.values())
            .flatMap(kind -> Collections.nCopies(1 + 5 * kind.weight, kind).stream())
            .toList();
    return Stream.generate(() -> new Step(urn.get(random.nextInt(urn.size())), random.nextInt(12)))
        .limit(random.nextInt(20, 121))
        .toList();
  }

  private static Optional<Throwable> failureOf(List<Step> history) {
    return Optional.ofNullable(
        catchThrowable(
            () -> {
              Model model = new Model();
              for (Step step : history) {
                model.apply(step);
                model.check();
              }
              model.checkRecovery();
              model.checkNothingIsLeft();
            }));
  }

  /** Without each step that the failure does not need. */
  private static List<Step> shrunk(List<Step> history) {
    List<Step> needed = new ArrayList<>(history);
    for (int i = needed.size() - 1; i >= 0; i--) {
      Step removed = needed.remove(i);
      if (failureOf(needed).isEmpty()) {
        needed.add(i, removed);
      }
    }
    return needed;
  }

  private record Made(String tag, int wiresBefore, CompletableFuture<Reply> reply) {}

  private static final class Model {
    final Rig rig = new Rig();
    final ScriptedServer far = rig.far;
    final Environment nowhere =
        new Environment(Map.of("HOME", "no such folder"), Path.of(""), Environment.Os.current());
    final CataloguedServer catalogued =
        new CataloguedServer("a", rig.server, new CatalogueStore(nowhere, neverSaves -> {}));
    final List<Made> calls = new ArrayList<>();
    final Map<ScriptedServer.Wire, Long> callsAtFence = new HashMap<>();
    int edition;
    int listedEdition;
    String list = "";
    boolean off;
    boolean shutDown;
    int wiresWhenOff;

    Model() {
      far.answers.clear();
      far.alternatesWithHttp = true;
      configure();
    }

    void apply(Step step) {
      switch (step.kind()) {
        case CALL -> {
          String tag = "call" + calls.size();
          calls.add(new Made(tag, far.wires.size(), rig.call(tag)));
        }
        case ANSWER ->
            wire(step).ifPresent(wire -> pick(wire.unanswered, step).ifPresent(wire::answer));
        case REJECT ->
            wire(step).ifPresent(wire -> pick(wire.unanswered, step).ifPresent(wire::reject));
        case ANSWER_UNDER_HTTP_ERROR -> wire(step).ifPresent(wire -> answerUnderError(wire, step));
        case TIMER ->
            rig.clock.advanceMillis(
                new long[] {1, 249, 251, 2_500, 5_000, 31_000}[step.pick() % 6]);
        case DROP -> wire(step).ifPresent(ScriptedServer.Wire::drop);
        case BREAK_SILENTLY -> wire(step).ifPresent(wire -> wire.broken = true);
        case LOSE_ANSWERS ->
            wire(step).ifPresent(wire -> wire.verdict = new SendOutcome.MaybeSent("bad gateway"));
        case TOGGLE_REACHABLE -> far.unreachable = !far.unreachable;
        case CANCEL -> pick(calls, step).ifPresent(call -> call.reply().cancel(true));
        case DISCONNECT -> switchOff(() -> rig.server.disconnect().join());
        case CONNECT -> switchOn(rig.server::connect);
        case RESTART -> switchOn(rig.server::restart);
        case RECONFIGURE -> configure();
        case SHUT_DOWN -> {
          shutDown = true;
          switchOff(rig.server::shutDown);
        }
      }
    }

    void check() {
      CataloguedServer.View view = catalogued.look();
      ServerState state = view.status().state();
      calls.forEach(this::checkCall);
      callsAtFence.forEach(
          (wire, sent) ->
              assertThat(wire.count("tools/call"))
                  .as("5: no call goes to a replaced entry, or to a lost session")
                  .isEqualTo(sent));
      if (off) {
        assertThat(state)
            .as("5: nothing revives a server that is off")
            .isEqualTo(ServerState.DISABLED);
        assertThat(far.wires).hasSize(wiresWhenOff);
        assertThat(far.open()).isEmpty();
        assertThat(view.routes()).isEmpty();
        assertThat(calls).allMatch(call -> call.reply().isDone());
        return;
      }
      assertThat(state)
          .as("1: a drop is never final")
          .isIn(ServerState.PENDING, ServerState.CONNECTED, ServerState.DEGRADED);
      List<ScriptedServer.Wire> attempts =
          far.open().stream().filter(wire -> !wire.listed).toList();
      assertThat(attempts)
          .as("2: one attempt at a time")
          .hasSizeLessThanOrEqualTo(state == ServerState.CONNECTED ? 0 : 1);
      if (state != ServerState.CONNECTED
          && attempts.isEmpty()
          && calls.stream()
              .anyMatch(call -> !call.reply().isDone() && far.runsOf(call.tag()) == 0)) {
        assertThat(view.status().nextRetry().orElseThrow())
            .as("2: a waiting call ignores the back-off")
            .isBeforeOrEqualTo(rig.clock.now().plusMillis(250));
      }
      String shown =
          view.routes().stream().map(route -> route.definition().toString()).collect(joining());
      if (state == ServerState.CONNECTED) {
        assertThat(far.last().listed && !far.last().closed)
            .as("3: published only after handshake and listing")
            .isTrue();
      }
      if (view.status().listing().isPresent() && listedEdition != edition) {
        listedEdition = edition;
        list = shown;
        assertThat(list).contains("edition" + edition + "\"");
      }
      assertThat(shown)
          .as("3: the list does not move until an edited entry has listed")
          .isEqualTo(list);
    }

    void checkRecovery() {
      far.unreachable = false;
      far.answers.addAll(Set.of("initialize", "tools/list", "ping", "tools/call"));
      far.open().forEach(wire -> wire.verdict = SendOutcome.SENT);
      rig.clock.advance(Duration.ofMinutes(4));
      check();
      if (!off) {
        assertThat(rig.state())
            .as("1: it comes back without a call")
            .isEqualTo(ServerState.CONNECTED);
        assertThat(Rig.text(rig.call("last"))).isEqualTo("ran last");
        assertThat(far.open()).hasSize(1);
      }
    }

    void checkNothingIsLeft() {
      apply(new Step(Kind.SHUT_DOWN, 0));
      rig.lifecycle.close();
      check();
      assertThat(rig.clock.pendingTimers()).isZero();
    }

    private void answerUnderError(ScriptedServer.Wire wire, Step step) {
      Optional<JsonNode> posted = pick(List.copyOf(wire.posts.keySet()), step);
      if (posted.isEmpty()) {
        return;
      }
      String tag = posted.get().at("/params/arguments/tag").asText();
      List<Made> waiting =
          calls.stream().filter(call -> call.tag().equals(tag) && !call.reply().isDone()).toList();
      int status = new int[] {400, 404, 429, 500}[step.pick() % 4];
      String words = step.pick() % 3 == 0 ? "No such invoice" : "Session not found";

      wire.answerUnder(status, posted.get(), words);

      waiting.forEach(
          call -> assertThat(Rig.text(call.reply())).as("4: it is passed on").isEqualTo(words));
      if (status == 404) {
        callsAtFence.putIfAbsent(wire, wire.count("tools/call"));
      }
    }

    private void checkCall(Made call) {
      long runs = far.runsOf(call.tag());
      assertThat(runs).as("4: no call runs twice").isLessThanOrEqualTo(1);
      if (!call.reply().isDone() || call.reply().isCancelled()) {
        return;
      }
      String text = Rig.text(call.reply());
      assertThat(text.contains("did not run")).as("4: \"%s\" is true", text).isEqualTo(runs == 0);
      if (text.startsWith("MCP server")) {
        assertThat(Undelivered.in(call.reply().join()))
            .as("4: the marker of \"%s\"", text)
            .contains(runs == 0 ? Undelivered.NOT_RUN : Undelivered.MAY_HAVE_RUN);
      }
      if (text.startsWith("ran ")) {
        assertThat(text).isEqualTo("ran " + call.tag());
      }
      Matcher cause = FAILED_BY.matcher(text);
      if (cause.find()) {
        assertThat(Integer.parseInt(cause.group(1)))
            .as("2: failed only by a later attempt")
            .isGreaterThanOrEqualTo(call.wiresBefore());
      }
    }

    private void configure() {
      far.wires.forEach(wire -> callsAtFence.putIfAbsent(wire, wire.count("tools/call")));
      catalogued.run(Rig.launch("a", "edition" + ++edition, SETTINGS), far, true);
    }

    private void switchOff(Runnable command) {
      wiresWhenOff = far.wires.size();
      off = true;
      command.run();
    }

    private void switchOn(Supplier<CompletableFuture<Reply>> command) {
      off = shutDown;
      Futures.whenDone(command.get(), () -> {});
    }

    /** Mostly the latest connection, and now and then a replaced one, which makes a late event. */
    private Optional<ScriptedServer.Wire> wire(Step step) {
      int back = Math.max(0, step.pick() - 8);
      return back < far.wires.size()
          ? Optional.of(far.wires.get(far.wires.size() - 1 - back))
          : Optional.empty();
    }

    private static <T> Optional<T> pick(List<T> items, Step step) {
      return items.isEmpty()
          ? Optional.empty()
          : Optional.of(items.get(step.pick() % items.size()));
    }
  }
}
