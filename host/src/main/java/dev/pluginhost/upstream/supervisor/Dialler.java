package dev.pluginhost.upstream.supervisor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.connection.Connection;
import dev.pluginhost.upstream.connection.Failure;
import dev.pluginhost.upstream.connection.FailureException;
import dev.pluginhost.upstream.connection.Listing;
import dev.pluginhost.upstream.connection.Wishes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to try to connect, and runs one attempt at a time. What an attempt reports after it
 * was given up changes nothing. Confined to the supervisor's queue.
 */
final class Dialler {
  interface Listener {
    Connection newConnection();

    Wishes wishes();

    void onBegun();

    /** A call has brought the next attempt forward, but not to now. */
    void onRetryMoved();

    /** {@code stale} are the lists that failed, or changed while they were read. */
    void onConnected(Connection connection, Listing offered, Set<ListKind> stale);

    void onFailed(Failure failure);
  }

  private final Settings settings;
  private final boolean isRemote;
  private final SerialQueue queue;
  private final Scheduler scheduler;
  private final StartGate gate;
  private final Listener listener;
  private final Outage outage;
  private final Timer retry;

  private @Nullable Attempt attempt;
  private @Nullable Instant nextRetry;
  private Duration earliestAttempt = Duration.ZERO;

  Dialler(Supervisors.Key key, Supervisors shared, SerialQueue queue, Listener listener) {
    this.settings = key.settings();
    this.isRemote = key.launch().endpoint() instanceof Endpoint.Remote;
    this.queue = queue;
    this.scheduler = shared.scheduler;
    this.gate = shared.gate;
    this.listener = listener;
    outage = new Outage(settings, scheduler, shared.random);
    retry = new Timer(queue, scheduler);
  }

  boolean hasAttempt() {
    return attempt != null;
  }

  Optional<Instant> nextRetry() {
    return Optional.ofNullable(nextRetry);
  }

  void dialNow() {
    begin(new Attempt());
  }

  /** Behind other servers that are starting. */
  void dialInTurn() {
    retry.cancel();
    Attempt queued = new Attempt();
    attempt = queued;
    queued.place = gate.enter(patience(), () -> ifCurrent(queued, () -> begin(queued)));
  }

  /** A call waits for no back-off and no turn. */
  void dialForCall() {
    if (attempt == null) {
      Duration wait = earliestAttempt.minus(scheduler.elapsed());
      if (wait.isNegative() || wait.isZero()) {
        dialNow();
      } else {
        retryIn(wait, this::dialNow);
        listener.onRetryMoved();
      }
    } else if (attempt.begun == null) {
      begin(attempt);
    } else if (isStuck(attempt, attempt.begun)) {
      giveUp();
      Attempt replacement = new Attempt();
      replacement.replacesAnother = true;
      begin(replacement);
    }
  }

  void dialAfterBackoff(Failure failure) {
    retryIn(Comparators.max(outage.nextDelay(), failure.retryAfter()), this::dialInTurn);
  }

  void resetBackoff() {
    outage.end();
  }

  void giveUp() {
    retry.cancel();
    nextRetry = null;
    if (attempt != null) {
      attempt.place.cancel();
      attempt.connection.close(Failure.of("the attempt was given up"));
      attempt = null;
    }
  }

  void onLost(Connection connection, Failure failure) {
    if (attempt != null && attempt.connection.equals(connection)) {
      failed(attempt, failure);
    }
  }

  void onListsChanged(Connection connection, Set<ListKind> kinds) {
    if (attempt != null && attempt.connection.equals(connection)) {
      attempt.changed.addAll(kinds);
    }
  }

  /**
   * A dial into a dead network hangs on after it is back. Replacing only once lets a slow server
   * finish.
   */
  private boolean isStuck(Attempt current, Duration begun) {
    return isRemote
        && !current.replacesAnother
        && scheduler.elapsed().minus(begun).compareTo(patience()) >= 0;
  }

  private Duration patience() {
    return settings.duration(Setting.ATTEMPT_PATIENCE);
  }

  private void retryIn(Duration delay, Runnable action) {
    nextRetry = scheduler.now().plus(delay);
    retry.set(delay, action);
  }

  private void begin(Attempt next) {
    if (next.begun != null) {
      return;
    }
    retry.cancel();
    nextRetry = null;
    attempt = next;
    next.begun = scheduler.elapsed();
    listener.onBegun();
    Futures.whenDone(
        next.connection.start(listener.wishes()),
        offered -> ifCurrent(next, () -> connected(next, offered)),
        thrown -> ifCurrent(next, () -> failed(next, FailureException.failureOf(thrown))));
  }

  private void connected(Attempt done, Listing offered) {
    attempt = null;
    done.place.cancel();
    earliestAttempt = Duration.ZERO;
    listener.onConnected(done.connection, offered, Sets.union(done.changed, offered.missing()));
  }

  private void failed(Attempt done, Failure failure) {
    earliestAttempt = requireNonNull(done.begun).plus(settings.duration(Setting.ATTEMPT_SPACING));
    giveUp();
    listener.onFailed(failure);
  }

  private void ifCurrent(Attempt expected, Runnable task) {
    queue.execute(
        () -> {
          if (expected.equals(attempt)) {
            task.run();
          }
        });
  }

  /** A connection that is not published yet. */
  private final class Attempt {
    final Connection connection = listener.newConnection();
    final Set<ListKind> changed = new HashSet<>();
    Cancellable place = Cancellable.NONE;
    boolean replacesAnother;

    /** Null while it waits at the gate. */
    @Nullable Duration begun;
  }
}
