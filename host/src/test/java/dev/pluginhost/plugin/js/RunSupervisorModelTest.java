package dev.pluginhost.plugin.js;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.plugin.CallFailure;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.testing.FakeScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Random interleavings of everything that can happen to a plugin's script, checked against the
 * promises after each step. {@code -Dmodel.seed=N} runs one of them alone.
 */
class RunSupervisorModelTest {
  private static final int SEEDS = 1500;
  private static final int STEPS = 80;
  private static final Duration LOAD_LIMIT = Duration.ofSeconds(90);
  private static final long[] WAITS = {1, 249, 251, 2_000, 45_000, 91_000};

  private enum Step {
    CALL(40),
    FINISH_LOADING(15),
    FAIL_LOADING(25),
    EXIT(20),
    KILL_WORKER(15),
    INSTALL(5),
    TIMER(35),
    CANCEL(8),
    FINISH_DISPOSING(5),
    CLOSE(1);

    final int weight;

    Step(int weight) {
      this.weight = weight;
    }
  }

  private static final List<Step> WEIGHTED =
      Arrays.stream(Step.values())
          .flatMap(step -> Collections.nCopies(step.weight, step).stream())
          .toList();

  @Test
  void thePromisesHold() {
    Long chosen = Long.getLong("model.seed");
    (chosen == null ? LongStream.range(0, SEEDS) : LongStream.of(chosen)).forEach(this::play);
  }

  @Test
  void aScriptWhoseWorkersKeepDyingIsNotLoadedForEver() {
    Model model = new Model(0);
    CompletableFuture<FakeRun> call = model.supervisor.running();

    for (int death = 0; death < RunSupervisor.MAX_LOADS_IN_A_ROW; death++) {
      assertThat(call).isNotDone();
      model.runs.get(death).end("killed", true);
    }

    assertThat(call).isCompletedExceptionally();
    assertThat(model.runs).hasSize(RunSupervisor.MAX_LOADS_IN_A_ROW);
  }

  @Test
  void aRunThatIsStoppedIsNoFaultAndACloseWaitsForIt() {
    Model model = new Model(0);
    model.apply(Step.CALL);
    FakeRun stopped = model.runs.get(0);
    stopped.load.complete(null);

    model.supervisor.stop(stopped);
    model.apply(Step.CALL);
    model.apply(Step.CLOSE);

    assertThat(stopped.disposing).isTrue();
    assertThat(model.runs).hasSize(2);
    assertThat(model.closed).isNotDone();
    model.clock.advance(RunSupervisor.DISPOSE_LIMIT);
    assertThat(model.closed).isCompleted();
    assertThat(stopped.ended).isDone();
    assertThat(model.supervisor.degradation()).isEmpty();
  }

  private void play(long seed) {
    Model model = new Model(seed);
    List<Step> history = new ArrayList<>();
    try {
      for (int i = 0; i < STEPS; i++) {
        history.add(model.pick(WEIGHTED).orElseThrow());
        model.apply(history.get(i));
        model.check();
      }
      model.checkRecovery();
      model.checkNothingIsLeft();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed %d fails after %s".formatted(seed, history), e);
    }
  }

  private static final class FakeRun implements RunSupervisor.Run {
    final CompletableFuture<Void> load = new CompletableFuture<>();
    final CompletableFuture<String> ended = new CompletableFuture<>();
    final CompletableFuture<Void> disposed = new CompletableFuture<>();
    final Duration began;
    Duration timedFrom;
    Duration loadEnded;
    boolean installing;
    boolean disposing;
    boolean lostItsWorker;

    FakeRun(Duration began) {
      this.began = began;
      timedFrom = began;
    }

    boolean isLoading() {
      return !load.isDone();
    }

    boolean hasLoaded() {
      return load.isDone() && !load.isCompletedExceptionally();
    }

    void end(String reason, boolean withSharedWorker) {
      lostItsWorker |= withSharedWorker && isLoading();
      ended.complete(reason);
      load.completeExceptionally(ScriptException.cutOff(reason, withSharedWorker));
      disposed.completeExceptionally(ScriptException.cutOff(reason, withSharedWorker));
    }

    @Override
    public CompletableFuture<String> ended() {
      return ended;
    }

    @Override
    public boolean wasInstalling() {
      boolean was = installing;
      installing = false;
      timedFrom = was ? timedFrom.plus(LOAD_LIMIT) : timedFrom;
      return was;
    }

    @Override
    public CompletableFuture<?> dispose() {
      disposing = true;
      return disposed;
    }

    @Override
    public void close(String reason) {
      end(reason, false);
    }
  }

  /** Notes how things stood when a call came, and when it got its answer. */
  private static final class Call {
    CompletableFuture<FakeRun> answer;
    int runsBefore;
    int runsAtAnswer;
    boolean answeredWithDeadRun;
    boolean answeredAfterClose;
    boolean checked;
  }

  private static final class Model implements RunSupervisor.Owner<FakeRun> {
    final FakeScheduler clock = new FakeScheduler();
    final RunSupervisor<FakeRun> supervisor = new RunSupervisor<>(this, clock, LOAD_LIMIT);
    final List<FakeRun> runs = new ArrayList<>();
    final List<Call> calls = new ArrayList<>();
    final List<String> faults = new ArrayList<>();
    final Random random;
    Optional<String> announced = Optional.empty();
    CompletableFuture<Void> closed;
    Duration closedAt;

    Model(long seed) {
      random = new Random(seed);
    }

    @Override
    public FakeRun newRun() {
      FakeRun run = new FakeRun(clock.elapsed());
      runs.add(run);
      Futures.whenDone(run.load, () -> run.loadEnded = clock.elapsed());
      if (closed != null) {
        faults.add("a run began after the close");
      }
      return run;
    }

    @Override
    public CompletableFuture<?> load(FakeRun run) {
      return run.load;
    }

    @Override
    public void onLoaded(boolean restarted) {
      announced = restarted ? supervisor.degradation() : announced;
    }

    @Override
    public void onEnded(String reason) {
      announced = supervisor.degradation();
    }

    @Override
    public void onRestartFailed() {
      announced = supervisor.degradation();
    }

    void apply(Step step) {
      switch (step) {
        case CALL -> call();
        case FINISH_LOADING -> run().ifPresent(run -> run.load.complete(null));
        case FAIL_LOADING ->
            run().ifPresent(run -> run.load.completeExceptionally(new ScriptException("thrown")));
        case EXIT -> run().ifPresent(run -> run.end("exited", false));
        case KILL_WORKER -> run().ifPresent(run -> run.end("killed", true));
        case INSTALL -> run().ifPresent(run -> run.installing = true);
        case TIMER -> clock.advanceMillis(WAITS[random.nextInt(WAITS.length)]);
        case CANCEL -> pick(calls).ifPresent(call -> call.answer.cancel(true));
        case FINISH_DISPOSING ->
            run().filter(run -> run.disposing).ifPresent(run -> run.disposed.complete(null));
        case CLOSE -> close();
      }
    }

    void check() {
      assertThat(faults).isEmpty();
      List<FakeRun> alive = runs.stream().filter(run -> !run.ended.isDone()).toList();
      assertThat(alive).as("2: one run at a time, and none is leaked").hasSizeLessThan(2);
      for (FakeRun run : alive) {
        if (run.isLoading()) {
          assertThat(clock.elapsed().minus(run.timedFrom))
              .as("loading has a deadline")
              .isLessThan(LOAD_LIMIT);
        }
      }
      calls.stream().filter(call -> call.answer.isDone() && !call.checked).forEach(this::checkCall);
      assertThat(announced).as("9: each change is told").isEqualTo(supervisor.degradation());
      if (closed == null) {
        checkInService(alive);
      } else {
        assertThat(waiting()).as("5: a close fails the calls that wait").isEmpty();
        assertThat(alive).as("5: and ends a load").allMatch(run -> run.disposing);
        assertThat(closed.isDone()).as("8: closed means ended").isEqualTo(alive.isEmpty());
        if (!alive.isEmpty()) {
          assertThat(clock.elapsed().minus(closedAt)).isLessThan(RunSupervisor.DISPOSE_LIMIT);
        }
      }
    }

    private void checkInService(List<FakeRun> alive) {
      Optional<FakeRun> serving = alive.stream().filter(FakeRun::hasLoaded).findFirst();
      assertThat(supervisor.current()).isEqualTo(serving);
      assertThat(supervisor.degradation().isPresent())
          .as("9: nothing broken is shown as working, nor the reverse")
          .isEqualTo(serving.isEmpty() && runs.stream().anyMatch(FakeRun::hasLoaded));
      if (!waiting().isEmpty()) {
        assertThat(serving).as("2: no call waits for a script that runs").isEmpty();
        if (alive.isEmpty()) {
          assertThat(clock.elapsed().minus(runs.get(runs.size() - 1).loadEnded))
              .as("2: a waiting call gets a load within the rest")
              .isLessThan(RunSupervisor.REST);
        }
      }
      if (runs.size() > 1) {
        FakeRun before = runs.get(runs.size() - 2);
        if (!before.hasLoaded() && !before.lostItsWorker) {
          assertThat(runs.get(runs.size() - 1).began.minus(before.loadEnded))
              .as("loads that fail do not spin")
              .isGreaterThanOrEqualTo(RunSupervisor.REST);
        }
      }
    }

    private void checkCall(Call call) {
      call.checked = true;
      if (call.answer.isCancelled()) {
        return;
      }
      Throwable failure = call.answer.handle((run, thrown) -> thrown).join();
      if (failure == null) {
        assertThat(call.answer.join().hasLoaded()).isTrue();
        assertThat(call.answeredWithDeadRun).as("5: no call gets a run that has ended").isFalse();
        return;
      }
      assertThat(CallFailure.outcomeOf(failure)).as("4").contains(Undelivered.NOT_RUN);
      if (!call.answeredAfterClose) {
        List<FakeRun> since = runs.subList(call.runsBefore, call.runsAtAnswer);
        assertThat(since).as("2: failed only by a load that began after it came").isNotEmpty();
        assertThat(since.subList(0, since.size() - 1))
            .as("2: and by the first, unless that lost a shared worker")
            .allMatch(run -> run.lostItsWorker);
        assertThat(
                since.get(since.size() - 1).lostItsWorker
                    && runs.size() < RunSupervisor.MAX_LOADS_IN_A_ROW)
            .as("7: another plugin's crash does not fail a load")
            .isFalse();
      }
    }

    void checkRecovery() {
      if (closed == null) {
        Call last = call();
        clock.advance(RunSupervisor.REST);
        runs.forEach(run -> run.load.complete(null));
        clock.advance(RunSupervisor.REST);
        runs.forEach(run -> run.load.complete(null));
        check();
        assertThat(last.answer).as("1: an end is never final").isCompleted();
        assertThat(waiting()).isEmpty();
      }
    }

    void checkNothingIsLeft() {
      close();
      clock.advance(RunSupervisor.DISPOSE_LIMIT);
      check();
      assertThat(closed).isCompleted();
      assertThat(clock.pendingTimers()).isZero();
    }

    private Call call() {
      Call call = new Call();
      call.runsBefore = runs.size();
      call.answer = supervisor.running();
      Futures.whenDone(
          call.answer,
          run -> call.answeredWithDeadRun = run.ended.isDone(),
          failure -> {
            call.runsAtAnswer = runs.size();
            call.answeredAfterClose = closedAt != null;
          });
      calls.add(call);
      return call;
    }

    private void close() {
      closedAt = closedAt == null ? clock.elapsed() : closedAt;
      closed = supervisor.close();
    }

    private List<Call> waiting() {
      return calls.stream().filter(call -> !call.answer.isDone()).toList();
    }

    /** Mostly the latest run, and now and then a replaced one, which makes a late event. */
    private Optional<FakeRun> run() {
      int back = Math.max(0, random.nextInt(12) - 9);
      return back < runs.size() ? Optional.of(runs.get(runs.size() - 1 - back)) : Optional.empty();
    }

    <T> Optional<T> pick(List<T> items) {
      return items.isEmpty()
          ? Optional.empty()
          : Optional.of(items.get(random.nextInt(items.size())));
    }
  }
}
