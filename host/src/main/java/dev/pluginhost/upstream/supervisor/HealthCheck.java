package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.upstream.connection.Connection;
import dev.pluginhost.upstream.connection.Failure;
import dev.pluginhost.upstream.connection.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Tells a frozen server or a half-open connection from a busy one. Confined to the supervisor's
 * queue.
 *
 * <p>Any message proves life. A server that ignores a probe may be working on a call, so it is
 * spared while a call from before the probe is within its deadline. Later calls do not count, or
 * steady traffic would protect a frozen server for ever.
 */
final class HealthCheck {
  /** Hears the result. */
  interface Listener {
    /** Calls that were held back may be sent. */
    void onAlive();

    void onDead(Failure failure);
  }

  /**
   * A timer that is this late means that the host was suspended, and could not have heard an
   * answer.
   */
  private static final Duration SUSPENDED = Duration.ofSeconds(1);

  private final Connection connection;
  private final Calls calls;
  private final Settings settings;
  private final SerialQueue queue;
  private final Scheduler scheduler;
  private final Listener listener;
  private final Timer timer;
  private @Nullable Probe probe;

  HealthCheck(
      Connection connection,
      Calls calls,
      Settings settings,
      SerialQueue queue,
      Scheduler scheduler,
      Listener listener) {
    this.connection = connection;
    this.calls = calls;
    this.settings = settings;
    this.queue = queue;
    this.scheduler = scheduler;
    this.listener = listener;
    this.timer = new Timer(queue, scheduler);
    awaitSilence();
  }

  /** Whether new calls should wait, so that they stay free to go to a replacement. */
  boolean holdsCalls() {
    return probe != null && probe.holdsCalls;
  }

  void probe(boolean holdCalls) {
    queue.assertInside();
    if (probe != null) {
      probe.holdsCalls |= holdCalls;
      return;
    }
    Probe started = new Probe(calls.sentCount(), holdCalls);
    probe = started;
    connection.whenNextHeard(() -> queue.execute(() -> heard(started)));
    started.questions.add(connection.probe());
    // Some servers drop a method that they do not know without a word; this one they know.
    timer.set(
        halfTimeout(),
        () -> {
          started.questions.add(connection.request("tools/list", Json.object()));
          awaitAnswer(started);
        });
  }

  void onCallEnded() {
    if (probe != null
        && probe.overdue
        && !calls.anyOpenAmongFirst(probe.earlierCalls, connection)) {
      listener.onDead(
          connection.failure(
              "it did not answer a health check within "
                  + Text.of(settings.duration(Setting.HEALTH_TIMEOUT))));
    }
  }

  void stop() {
    queue.assertInside();
    timer.cancel();
    if (probe != null) {
      probe.questions.forEach(question -> question.cancel(true));
      probe = null;
    }
  }

  private void awaitSilence() {
    Duration interval = settings.duration(Setting.HEALTH_INTERVAL);
    if (interval.isZero()) {
      return;
    }
    Duration left = interval.minus(scheduler.elapsed().minus(connection.lastHeard()));
    if (left.isNegative() || left.isZero()) {
      probe(false);
    } else {
      timer.set(left, this::awaitSilence);
    }
  }

  private void awaitAnswer(Probe waiting) {
    Duration due = scheduler.elapsed().plus(halfTimeout());
    timer.set(
        halfTimeout(),
        () -> {
          if (scheduler.elapsed().minus(due).compareTo(SUSPENDED) > 0) {
            awaitAnswer(waiting);
            return;
          }
          waiting.overdue = true;
          waiting.holdsCalls = true;
          onCallEnded();
        });
  }

  private void heard(Probe answered) {
    queue.assertInside();
    if (answered.equals(probe)) {
      stop();
      awaitSilence();
      listener.onAlive();
    }
  }

  private Duration halfTimeout() {
    return settings.duration(Setting.HEALTH_TIMEOUT).dividedBy(2);
  }

  private static final class Probe {
    final long earlierCalls;
    final List<CompletableFuture<Outcome>> questions = new ArrayList<>();
    boolean holdsCalls;
    boolean overdue;

    Probe(long earlierCalls, boolean holdsCalls) {
      this.earlierCalls = earlierCalls;
      this.holdsCalls = holdsCalls;
    }
  }
}
