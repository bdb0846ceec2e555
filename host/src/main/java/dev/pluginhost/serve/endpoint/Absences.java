package dev.pluginhost.serve.endpoint;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Ends what an HTTP agent leaves behind when it vanishes without ending its session. */
final class Absences {
  /**
   * A lost connection is no cancellation, so the work gets time to finish. But while a call is open
   * it shields a frozen server from its health check, and hides whose call a question belongs to.
   */
  private static final Duration FOR_CALLS = Duration.ofMinutes(2);

  /** A subscription keeps its server from stopping when idle. */
  private static final Duration FOR_WISHES = Duration.ofMinutes(30);

  private final Scheduler scheduler;
  private final Map<AgentSession, Cancellable> wishTimers = new ConcurrentHashMap<>();

  Absences(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Nothing more can be sent to {@code outlet}, whether or not its answer is ready. */
  void onResponseOver(AgentSession session, Outlet outlet, CompletableFuture<?> answer) {
    if (answer.isDone()) {
      onLeft(session);
      return;
    }
    Cancellable timer = scheduler.schedule(FOR_CALLS, () -> session.cancelAllOn(outlet));
    Futures.whenDone(
        answer,
        () -> {
          timer.cancel();
          onLeft(session);
        });
  }

  /** A request or a stream has ended, which may have been the agent's last. */
  void onLeft(AgentSession session) {
    if (session.wishCount() > 0) {
      Cancellable timer = scheduler.schedule(FOR_WISHES, () -> endWishesIfAbsent(session));
      Optional.ofNullable(wishTimers.put(session, timer)).ifPresent(Cancellable::cancel);
    }
  }

  private void endWishesIfAbsent(AgentSession session) {
    wishTimers.remove(session);
    if (!session.isPresent()) {
      session.endWishes();
    }
  }
}
