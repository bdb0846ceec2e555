package dev.pluginhost.upstream.supervisor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.connection.Connection;
import dev.pluginhost.upstream.connection.Failure;
import dev.pluginhost.upstream.connection.Listing;
import dev.pluginhost.upstream.connection.Target;
import dev.pluginhost.upstream.connection.Wishes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one {@link Launch} connected, from {@link #start} to {@link #stop}.
 *
 * <p>{@link Dialler} makes connections, {@link Calls} sends on them, {@link HealthCheck} watches
 * them, and this class holds the state between the three. Every event passes through one queue, and
 * first checks that its connection is still the current attempt or the active one. That is the
 * fence: whatever a replaced connection reports later changes nothing.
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
  private final Dialler dialler;
  private final Timer idleStop;

  private ServerState state = ServerState.PENDING;
  private @Nullable Active active;
  private @Nullable Failure lastFailure;
  private @Nullable Instant lastFailureAt;
  private @Nullable Listing listing;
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
    dialler = new Dialler(key, shared, queue, new Dialling());
    idleStop = new Timer(queue, scheduler);
  }

  /** A lazy server whose tools are known waits for its first call. */
  void start(boolean toolsKnown) {
    unlessStopped(
        () -> {
          if (toolsKnown && settings.flag(Setting.LAZY)) {
            enter(ServerState.IDLE);
          } else if (!dialler.hasAttempt() && active == null) {
            dialler.dialInTurn();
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
          dialler.resetBackoff();
          state = ServerState.PENDING;
          dialler.dialNow();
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
          } else if (!dialler.hasAttempt() && state != ServerState.IDLE) {
            dialler.resetBackoff();
            dialler.dialInTurn();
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
    queue.assertInside();
    if (!calls.anyWaiting()) {
      return;
    }
    if (stopped) {
      calls.giveBackWaiting();
    } else if (active != null) {
      if (!active.health.holdsCalls()) {
        calls.sendWaiting(active.connection);
      }
    } else {
      dialler.dialForCall();
    }
  }

  private void dropped(Active lost, Failure failure) {
    // A server can crash just after its handshake, so only lasting proves it sound.
    if (scheduler.elapsed().minus(lost.since).compareTo(settings.duration(Setting.STABLE_AFTER))
        >= 0) {
      dialler.resetBackoff();
    }
    wasDropped = true;
    letGo();
    degrade(failure);
    serveWaiting();
  }

  private void degrade(Failure failure) {
    lastFailure = failure;
    lastFailureAt = scheduler.now();
    dialler.dialAfterBackoff(failure);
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
    idleStop.cancel();
    dialler.giveUp();
    if (active != null) {
      active.health.stop();
      active.lists.stop();
      // Each open call has a verdict of its own coming; closing now would make them all unknown.
      active.connection.closeWhenIdle();
      active = null;
    }
  }

  private void enter(ServerState next) {
    queue.assertInside();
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
        Optional.ofNullable(lastFailureAt),
        dialler.nextRetry(),
        restarts,
        Optional.ofNullable(listing));
  }

  private void unlessStopped(Runnable task) {
    queue.execute(
        () -> {
          if (!stopped) {
            task.run();
          }
        });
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

  private final class Dialling implements Dialler.Listener {
    @Override
    public Connection newConnection() {
      return shared.connector.create(target, events);
    }

    @Override
    public Wishes wishes() {
      return Interest.sum(interests);
    }

    @Override
    public void onBegun() {
      calls.onAttemptBegun();
      enter(state == ServerState.IDLE ? ServerState.PENDING : state);
    }

    @Override
    public void onRetryMoved() {
      enter(state);
    }

    @Override
    public void onConnected(Connection connection, Listing offered, Set<ListKind> stale) {
      active = new Active(connection);
      listing = offered;
      restarts += wasDropped ? 1 : 0;
      wasDropped = false;
      connection.wish(wishes());
      active.lists.refresh(stale);
      enter(ServerState.CONNECTED);
      serveWaiting();
      stopWhenIdle();
    }

    @Override
    public void onFailed(Failure failure) {
      degrade(failure);
      calls.onAttemptFailed(failure);
      serveWaiting();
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
            } else {
              dialler.onLost(connection, failure);
            }
          });
    }

    @Override
    public void onListsChanged(Connection connection, Set<ListKind> kinds) {
      queue.execute(
          () -> {
            if (active != null && active.connection.equals(connection)) {
              active.lists.refresh(kinds);
            } else {
              dialler.onListsChanged(connection, kinds);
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
