package dev.pluginhost.supervisor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.concurrent.Cancellable;
import dev.pluginhost.concurrent.Futures;
import dev.pluginhost.concurrent.Scheduler;
import dev.pluginhost.concurrent.SerialQueue;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.connection.Connection;
import dev.pluginhost.connection.Failure;
import dev.pluginhost.connection.FailureException;
import dev.pluginhost.connection.ListKind;
import dev.pluginhost.connection.Listing;
import dev.pluginhost.connection.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one {@link Launch} connected, from {@link #start} to {@link #stop}.
 *
 * <p>Every event passes through one queue, and first checks that its connection is still the
 * current attempt or the active one. That is the fence: whatever a replaced connection reports
 * later changes nothing.
 */
final class ServerSupervisor {
  private final Launch launch;
  private final Settings settings;
  private final Supervisors shared;
  private final Scheduler scheduler;
  private final Consumer<ServerStatus> onStatus;
  private final SerialQueue queue = new SerialQueue();
  private final Events events = new Events();
  private final Target target;
  private final Set<Interest> interests = new CopyOnWriteArraySet<>();
  private final Calls calls;
  private final Outage outage;
  private final Timer retry;
  private final Timer idleStop;

  private ServerState state = ServerState.PENDING;
  private @Nullable Attempt attempt;
  private @Nullable Active active;
  private @Nullable Failure lastFailure;
  private @Nullable Instant nextRetry;
  private @Nullable Listing listing;
  private Duration earliestAttempt = Duration.ZERO;
  private boolean wasDropped;
  private int restarts;
  private boolean stopped;

  ServerSupervisor(Supervisors.Key key, Supervisors shared, Consumer<ServerStatus> onStatus) {
    this.launch = key.launch();
    this.settings = key.settings();
    this.shared = shared;
    this.scheduler = shared.scheduler;
    this.onStatus = onStatus;
    target = shared.connector.target(launch, key.provider(), key.root());
    calls = new Calls(launch, queue, scheduler, events);
    outage = new Outage(settings, scheduler, shared.random);
    retry = new Timer(queue, scheduler);
    idleStop = new Timer(queue, scheduler);
  }

  /** A lazy server whose tools are known waits for its first call. */
  void start(boolean toolsKnown) {
    unlessStopped(
        () -> {
          if (toolsKnown && settings.flag(Setting.LAZY)) {
            enter(ServerState.IDLE);
          } else if (attempt == null && active == null) {
            queueAttempt();
          }
        });
  }

  void submit(Request request) {
    queue.execute(
        () -> {
          if (calls.add(request)) {
            idleStop.cancel();
            serveWaiting();
          }
        });
  }

  Cancellable keep(Interest interest) {
    queue.execute(() -> changeWishes(() -> interests.add(interest)));
    return () -> queue.execute(() -> changeWishes(() -> interests.remove(interest)));
  }

  void giveBackIfUnsent(Request request) {
    queue.execute(() -> calls.giveBack(request));
  }

  void abandon(Request request, Failure failure) {
    queue.execute(() -> calls.abandon(request, failure));
  }

  /** Replaces the connection, unless it is idle. Calls that were sent finish on the old one. */
  void restart() {
    unlessStopped(
        () -> {
          if (state == ServerState.IDLE) {
            return;
          }
          wasDropped |= active != null;
          letGo();
          target.forgetHabits();
          outage.end();
          state = ServerState.PENDING;
          begin(new Attempt());
        });
  }

  /** A server that announces no changes is asked again when an agent wants the list. */
  void onListWanted(ListKind kind) {
    queue.execute(
        () -> {
          if (active != null && requireNonNull(listing).changesSilently(kind)) {
            active.lists.refreshIfOld(kind);
          }
        });
  }

  /** After the machine has slept, sockets may be dead and networks back. */
  void checkNow() {
    unlessStopped(
        () -> {
          if (active != null) {
            active.health.probe(true);
          } else if (attempt == null && state != ServerState.IDLE) {
            outage.end();
            queueAttempt();
          }
        });
  }

  /** Calls that were sent finish, unless abandoned; the others go back to their owners. */
  void stop() {
    unlessStopped(
        () -> {
          stopped = true;
          letGo();
          calls.giveBackWaiting();
        });
  }

  List<String> output() {
    return target.output();
  }

  private void changeWishes(Runnable change) {
    change.run();
    if (active != null) {
      active.connection.wish(Interest.sum(interests));
      stopWhenIdle();
    }
  }

  private void serveWaiting() {
    if (!calls.anyWaiting()) {
      return;
    }
    if (stopped) {
      calls.giveBackWaiting();
    } else if (active != null) {
      if (!active.health.holdsCalls()) {
        calls.sendWaiting(active.connection);
      }
    } else if (attempt == null) {
      connectForCalls();
    } else if (attempt.begun == null) {
      begin(attempt);
    } else if (isStuck(attempt, attempt.begun)) {
      letGo();
      Attempt replacement = new Attempt();
      replacement.replacesAnother = true;
      begin(replacement);
    }
  }

  /**
   * A dial into a dead network hangs on after it is back. Replacing only once lets a slow server
   * finish.
   */
  private boolean isStuck(Attempt current, Duration begun) {
    return launch.endpoint() instanceof Endpoint.Remote
        && !current.replacesAnother
        && scheduler.elapsed().minus(begun).compareTo(settings.duration(Setting.ATTEMPT_PATIENCE))
            >= 0;
  }

  private void connectForCalls() {
    Duration wait = earliestAttempt.minus(scheduler.elapsed());
    if (wait.isNegative() || wait.isZero()) {
      begin(new Attempt());
    } else {
      retryIn(wait, () -> begin(new Attempt()));
      enter(state);
    }
  }

  private void retryIn(Duration delay, Runnable action) {
    nextRetry = scheduler.now().plus(delay);
    retry.set(delay, action);
  }

  private void queueAttempt() {
    retry.cancel();
    Attempt queued = new Attempt();
    attempt = queued;
    queued.place =
        shared.gate.enter(
            settings.duration(Setting.ATTEMPT_PATIENCE),
            () -> ifCurrent(queued, () -> begin(queued)));
  }

  private void begin(Attempt next) {
    if (next.begun != null) {
      return;
    }
    retry.cancel();
    nextRetry = null;
    attempt = next;
    next.begun = scheduler.elapsed();
    calls.onAttemptBegun();
    enter(state == ServerState.IDLE ? ServerState.PENDING : state);
    Futures.whenDone(
        next.connection.start(Interest.sum(interests)),
        offered -> ifCurrent(next, () -> connected(next, offered)),
        thrown -> ifCurrent(next, () -> failed(next, FailureException.failureOf(thrown))));
  }

  private void connected(Attempt done, Listing offered) {
    attempt = null;
    done.place.cancel();
    active = new Active(done.connection);
    earliestAttempt = Duration.ZERO;
    listing = offered;
    restarts += wasDropped ? 1 : 0;
    wasDropped = false;
    done.connection.wish(Interest.sum(interests));
    active.lists.refresh(Sets.union(done.changed, offered.missing()));
    enter(ServerState.CONNECTED);
    serveWaiting();
    stopWhenIdle();
  }

  private void failed(Attempt done, Failure failure) {
    earliestAttempt = requireNonNull(done.begun).plus(settings.duration(Setting.ATTEMPT_SPACING));
    letGo();
    degrade(failure);
    calls.onAttemptFailed(failure);
    serveWaiting();
  }

  private void dropped(Active lost, Failure failure) {
    // A server can crash just after its handshake, so only lasting proves it sound.
    if (scheduler.elapsed().minus(lost.since).compareTo(settings.duration(Setting.STABLE_AFTER))
        >= 0) {
      outage.end();
    }
    wasDropped = true;
    letGo();
    degrade(failure);
    serveWaiting();
  }

  private void degrade(Failure failure) {
    lastFailure = failure;
    retryIn(Comparators.max(outage.nextDelay(), failure.retryAfter()), this::queueAttempt);
    enter(failure.needsAuth() ? ServerState.NEEDS_AUTH : ServerState.DEGRADED);
  }

  private void stopWhenIdle() {
    Duration idle = settings.duration(Setting.IDLE_STOP);
    idleStop.cancel();
    if (!idle.isZero()
        && active != null
        && calls.isEmpty()
        && Interest.sum(interests).resources().isEmpty()) {
      idleStop.set(
          idle,
          () -> {
            letGo();
            enter(ServerState.IDLE);
          });
    }
  }

  /** Fences whatever is under way. */
  private void letGo() {
    retry.cancel();
    nextRetry = null;
    idleStop.cancel();
    if (attempt != null) {
      attempt.place.cancel();
      attempt.connection.close(Failure.of("the attempt was given up"));
      attempt = null;
    }
    if (active != null) {
      active.health.stop();
      active.lists.stop();
      // Each open call has a verdict of its own coming; closing now would make them all unknown.
      active.connection.closeWhenIdle();
      active = null;
    }
  }

  private void enter(ServerState next) {
    state = next;
    onStatus.accept(status());
  }

  private ServerStatus status() {
    Optional<Failure> last = Optional.ofNullable(lastFailure);
    boolean down = state == ServerState.DEGRADED || state == ServerState.NEEDS_AUTH;
    return new ServerStatus(
        state,
        last.filter(failure -> down),
        last,
        Optional.ofNullable(nextRetry),
        restarts,
        Optional.ofNullable(listing));
  }

  private void ifCurrent(Attempt expected, Runnable task) {
    queue.execute(
        () -> {
          if (expected.equals(attempt)) {
            task.run();
          }
        });
  }

  private void unlessStopped(Runnable task) {
    queue.execute(
        () -> {
          if (!stopped) {
            task.run();
          }
        });
  }

  /** A connection that is not published yet. */
  private final class Attempt {
    final Connection connection = shared.connector.create(target, events);
    Cancellable place = Cancellable.NONE;
    boolean replacesAnother;
    final Set<ListKind> changed = new HashSet<>();

    /** Null while it waits at the gate. */
    @Nullable Duration begun;
  }

  /** The connection that calls go to. */
  private final class Active {
    final Connection connection;
    final Duration since = scheduler.elapsed();
    final HealthCheck health;
    final ListKeeper lists = new ListKeeper(scheduler, this::refresherOf);

    Active(Connection connection) {
      this.connection = connection;
      health = new HealthCheck(connection, calls, settings, queue, scheduler, events);
    }

    private ListRefresher refresherOf(ListKind kind) {
      return new ListRefresher(
          launch.name(),
          () -> connection.list(kind),
          queue,
          new Timer(queue, scheduler),
          new Outage(settings, scheduler, shared.random),
          items -> {
            listing = requireNonNull(listing).with(kind, items);
            enter(state);
          });
    }
  }

  /** What the parts report. Only a connection's events come from outside the queue. */
  private final class Events implements Connection.Observer, Calls.Listener, HealthCheck.Listener {
    @Override
    public void onLost(Connection connection, Failure failure) {
      queue.execute(
          () -> {
            if (active != null && active.connection.equals(connection)) {
              dropped(active, failure);
            } else if (attempt != null && attempt.connection.equals(connection)) {
              failed(attempt, failure);
            }
          });
    }

    @Override
    public void onListsChanged(Connection connection, Set<ListKind> kinds) {
      queue.execute(
          () -> {
            if (active != null && active.connection.equals(connection)) {
              active.lists.refresh(kinds);
            } else if (attempt != null && attempt.connection.equals(connection)) {
              attempt.changed.addAll(kinds);
            }
          });
    }

    @Override
    public void onBroadcast(String method, ObjectNode params) {
      interests.forEach(interest -> interest.offer(method, params));
    }

    @Override
    public void onWaiting() {
      serveWaiting();
    }

    @Override
    public void onUnanswered(Connection connection, boolean expired) {
      if (active != null && active.connection.equals(connection)) {
        active.health.probe(expired);
      }
    }

    @Override
    public void onCallEnded() {
      if (active != null) {
        active.health.onCallEnded();
        stopWhenIdle();
      }
    }

    @Override
    public String outlook() {
      return stopped ? "" : CallErrors.outlook(status(), scheduler.now());
    }

    @Override
    public void onAlive() {
      serveWaiting();
    }

    @Override
    public void onDead(Failure failure) {
      Active dead = requireNonNull(active);
      dead.connection.close(failure);
      dropped(dead, failure);
    }
  }
}
