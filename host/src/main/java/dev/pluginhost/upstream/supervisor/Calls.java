package dev.pluginhost.upstream.supervisor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Launch;
import dev.pluginhost.config.Setting;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.upstream.connection.Connection;
import dev.pluginhost.upstream.connection.Failure;
import dev.pluginhost.upstream.connection.FailureException;
import dev.pluginhost.upstream.connection.Outcome;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A server's open calls, waiting or sent, and their deadlines. Confined to the supervisor's queue.
 */
final class Calls {
  /** What the supervisor hears of its calls. */
  interface Listener {
    /** A call was not sent, and waits again. */
    void onWaiting();

    /** A call got no answer on this connection, which may therefore be dead. */
    void onUnanswered(Connection connection, boolean expired);

    void onCallEnded();

    /** What a failed call is told about the future. */
    String outlook();
  }

  private final Launch launch;
  private final SerialQueue queue;
  private final Scheduler scheduler;
  private final Listener listener;
  private final Map<Request, Call> open = new HashMap<>();
  private final Set<Call> waiting = new LinkedHashSet<>();
  private long sentCount;
  private long attemptCount;

  Calls(Launch launch, SerialQueue queue, Scheduler scheduler, Listener listener) {
    this.launch = launch;
    this.queue = queue;
    this.scheduler = scheduler;
    this.listener = listener;
  }

  /** Returns false if it was refused. Waiting for a reconnect spends the call's own time. */
  boolean add(Request request) {
    queue.assertInside();
    int limit = launch.settings().count(Setting.MAX_CALLS);
    if (open.size() >= limit) {
      request.reply.complete(
          errors(request)
              .notRun(
                  Failure.of("it has reached its limit of " + limit + " open calls"),
                  "Try again when some have ended."));
      return false;
    }
    Call call = new Call(request);
    open.put(request, call);
    enqueue(call);
    call.timer.set(call.deadline.remaining(), () -> expire(call));
    Futures.whenCancelled(request.reply, () -> queue.execute(() -> remove(call)));
    return true;
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  boolean anyWaiting() {
    return !waiting.isEmpty();
  }

  /** A number that is greater for every call sent from now on. */
  long sentCount() {
    return sentCount;
  }

  boolean anyOpenAmongFirst(long count, Connection connection) {
    return open.values().stream()
        .anyMatch(call -> connection.equals(call.connection) && call.sentAs <= count);
  }

  void sendWaiting(Connection connection) {
    for (Call call : List.copyOf(waiting)) {
      waiting.remove(call);
      send(call, connection);
    }
  }

  void onAttemptBegun() {
    attemptCount++;
  }

  /** Fails the calls that waited through the whole of the latest attempt, and no others. */
  void onAttemptFailed(Failure failure) {
    List.copyOf(waiting).stream()
        .filter(call -> call.attemptsBefore < attemptCount)
        .forEach(call -> fail(call, failure, listener.outlook()));
  }

  /** Returns a request to its owner, unless it has been sent. */
  void giveBack(Request request) {
    Call call = open.get(request);
    if (call != null && waiting.contains(call)) {
      if (call.mayHaveRun) {
        fail(call, Failure.of("it was replaced before the call could be repeated"), "");
        return;
      }
      remove(call);
      request.giveBack.accept(request);
    }
  }

  void giveBackWaiting() {
    List.copyOf(waiting).forEach(call -> giveBack(call.request));
  }

  /** Ends a request now, whether or not it has been sent. */
  void abandon(Request request, Failure failure) {
    Call call = open.get(request);
    if (call != null) {
      fail(call, failure, "");
    }
  }

  private void enqueue(Call call) {
    queue.assertInside();
    call.attemptsBefore = attemptCount;
    waiting.add(call);
  }

  private void send(Call call, Connection connection) {
    queue.assertInside();
    if (call.request.reply.isDone()) {
      remove(call);
      return;
    }
    if (call.deadline.hasPassed()) {
      expire(call);
      return;
    }
    call.connection = connection;
    call.sentAs = ++sentCount;
    CompletableFuture<Outcome> exchange =
        call.request.action.run(
            connection, progress -> queue.execute(() -> progress(call, progress)));
    call.exchange = () -> exchange.cancel(true);
    Futures.whenDone(
        exchange,
        outcome -> queue.execute(() -> conclude(call, connection, outcome)),
        thrown ->
            queue.execute(
                () ->
                    conclude(
                        call,
                        connection,
                        new Outcome.Unknown(FailureException.failureOf(thrown)))));
  }

  private void conclude(Call call, Connection connection, Outcome outcome) {
    queue.assertInside();
    if (!isOpen(call)) {
      return;
    }
    if (outcome instanceof Outcome.Answered answered) {
      finish(call, answered.reply());
    } else if (outcome instanceof Outcome.Refused refused) {
      finish(
          call,
          call.mayHaveRun
              ? errors(call.request).mayHaveRun(refused.failure(), "")
              : errors(call.request).refused(refused.failure()));
    } else {
      boolean cutOff = outcome instanceof Outcome.Unknown;
      if (cutOff) {
        call.mayHaveRun = true;
        listener.onUnanswered(connection, false);
      }
      call.connection = null;
      if (call.sentAgain || (cutOff && !mayReplay(call))) {
        fail(call, ((Outcome.Failed) outcome).failure(), listener.outlook());
      } else {
        call.sentAgain = true;
        enqueue(call);
        listener.onWaiting();
      }
    }
  }

  private boolean mayReplay(Call call) {
    return call.request.kind == Request.Kind.IDEMPOTENT_TOOL_CALL
        && launch.settings().choice(Setting.REPLAY).equals("idempotent");
  }

  private void progress(Call call, ObjectNode params) {
    if (!isOpen(call)) {
      return;
    }
    call.deadline.restart();
    call.timer.set(call.deadline.remaining(), () -> expire(call));
    call.request.caller.progress(params);
  }

  private void expire(Call call) {
    String age = Text.of(call.deadline.age());
    Connection connection = call.connection;
    if (connection == null) {
      fail(
          call,
          Failure.of("it was not ready within the call's deadline of " + age),
          listener.outlook());
      return;
    }
    // First, so that a call which the agent makes in reaction is already held back.
    listener.onUnanswered(connection, true);
    fail(
        call,
        connection.failure("the call timed out after " + age),
        "The host is checking the server's health.");
  }

  private void fail(Call call, Failure failure, String outlook) {
    CallErrors errors = errors(call.request);
    finish(
        call,
        call.connection != null || call.mayHaveRun
            ? errors.mayHaveRun(failure, outlook)
            : errors.notRun(failure, outlook));
  }

  private CallErrors errors(Request request) {
    return new CallErrors(launch.name(), request);
  }

  private void finish(Call call, Reply reply) {
    remove(call);
    call.request.reply.complete(reply);
  }

  private void remove(Call call) {
    queue.assertInside();
    if (open.remove(call.request, call)) {
      waiting.remove(call);
      call.timer.cancel();
      call.exchange.cancel();
      listener.onCallEnded();
    }
  }

  private boolean isOpen(Call call) {
    return call.equals(open.get(call.request));
  }

  private final class Call {
    final Request request;
    final Deadline deadline;
    final Timer timer = new Timer(queue, scheduler);
    long attemptsBefore;
    long sentAs;
    boolean sentAgain;
    boolean mayHaveRun;
    Cancellable exchange = Cancellable.NONE;

    /** Null while the call waits. */
    @Nullable Connection connection;

    Call(Request request) {
      this.request = request;
      deadline =
          request.caller.deadline().orElseGet(() -> launch.settings().deadlineFromNow(scheduler));
    }
  }
}
