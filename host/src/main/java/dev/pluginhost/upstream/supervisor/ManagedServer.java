package dev.pluginhost.upstream.supervisor;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.config.Launch;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.connection.Failure;
import dev.pluginhost.upstream.connection.Outcome;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One named server of one scope, through every change of its entry and every command of the user.
 * While it is on, it holds a supervisor; a changed entry gets a new one, which fences the old.
 */
public final class ManagedServer {
  /** What the config asks for. */
  public sealed interface Plan {
    /** Whether the config has the server on. The user's command overrules it. */
    boolean enabled();

    record Run(Launch launch, TransportProvider provider, boolean toolsKnown, boolean enabled)
        implements Plan {}

    /** The server cannot run, and stays in {@code state} while it is on. */
    record Hold(ServerState state, Optional<String> reason, boolean enabled) implements Plan {}
  }

  /** A status, and the launch that its listing came from. */
  public record Snapshot(ServerStatus status, Optional<Launch> launch) {}

  private static final Caller NOBODY = Caller.unattended(Leases.NO_AGENT);
  private static final String LEFT_DISCONNECTED =
      "the user disconnected it before a restart; \"plugin-host mcp connect\" switches it on";

  private final String name;
  private final Path root;
  private final Supervisors supervisors;
  private final Runnable onChange;
  private final SerialQueue queue = new SerialQueue();
  private final StatusLog log;

  /** Each open request, and the supervisor that has it. */
  private final Map<Request, ServerSupervisor> open = new HashMap<>();

  /** Each standing wish, and how to take it back from the supervisor that has it. */
  private final Map<Interest, Cancellable> interests = new HashMap<>();

  private Plan plan = new Plan.Hold(ServerState.DISABLED, Optional.empty(), false);
  private Optional<Boolean> command = Optional.empty();
  private Optional<Failure> whyOff = Optional.empty();
  private boolean closed;
  private volatile boolean disconnected;
  private volatile @Nullable Leases leases;
  private volatile ServerStatus withoutLease =
      ServerStatus.of(ServerState.DISABLED, Optional.empty());

  ManagedServer(String name, Path root, Supervisors supervisors, Runnable onChange) {
    this.name = name;
    this.root = root;
    this.supervisors = supervisors;
    this.onChange = onChange;
    this.log = new StatusLog(name);
  }

  /** The directory of the scope, which is the server's root. */
  public Path root() {
    return root;
  }

  public Snapshot snapshot() {
    Leases held = leases;
    return held == null
        ? new Snapshot(withoutLease, Optional.empty())
        : new Snapshot(held.shown().status(), Optional.of(held.key().launch()));
  }

  /** The server's last lines of output, across its restarts. */
  public List<String> output() {
    Leases held = leases;
    return held == null ? List.of() : held.shown().supervisor().output();
  }

  /** Calls that were sent finish on the old connection; those that wait move to the new one. */
  public void configure(Plan next) {
    queue.execute(
        () -> {
          if (next.enabled() != plan.enabled()) {
            // Flipping the switch in the config is newer than any command.
            command = Optional.empty();
          }
          plan = next;
          apply();
        });
  }

  /**
   * Sends an agent's request, and never blocks. Cancelling the future cancels it.
   *
   * @param idempotent whether it calls a tool that says it can be repeated without harm
   */
  public CompletableFuture<Reply> request(
      String method, ObjectNode params, Caller caller, boolean idempotent) {
    Request.Kind kind =
        idempotent
            ? Request.Kind.IDEMPOTENT_TOOL_CALL
            : method.equals("tools/call") ? Request.Kind.TOOL_CALL : Request.Kind.OTHER;
    return submit(
        (connection, progress) ->
            connection.request(method, params, caller.backchannel(), progress),
        kind,
        caller);
  }

  /** Connects as a call would, and gives the error that a call would get, or an empty result. */
  public CompletableFuture<Reply> awaitConnection() {
    return submit(
        (connection, progress) -> completedFuture(Outcome.DONE), Request.Kind.TOOL_CALL, NOBODY);
  }

  /** Keeps a wish with the server, whichever connection it has, until this is cancelled. */
  public Cancellable keep(Interest interest) {
    queue.execute(() -> interests.put(interest, handOver(interest)));
    return () ->
        queue.execute(
            () -> requireNonNullElse(interests.remove(interest), Cancellable.NONE).cancel());
  }

  /** Connects if need be, and gives the server's answer to a wish that is kept. */
  public CompletableFuture<Reply> confirm(Interest interest) {
    return submit(
        (connection, progress) -> connection.granted(interest.resource),
        Request.Kind.OTHER,
        Caller.unattended(interest.sessionId));
  }

  /** Completes when a wish that is kept has reached the agent's connection, if it has one. */
  public CompletableFuture<?> confirmIfConnected(Interest interest) {
    return CompletableFuture.supplyAsync(() -> isConnectedFor(interest.sessionId), queue)
        .thenCompose(connected -> connected ? confirm(interest) : completedFuture(null));
  }

  /** Has the list read again in the background, if it may be out of date. Starts no server. */
  public void onListWanted(ListKind kind) {
    withLeases(held -> held.shown().supervisor().onListWanted(kind));
  }

  /** Ends the process that one agent has to itself, if it has one. */
  public void endSession(String sessionId) {
    withLeases(held -> held.release(sessionId));
  }

  /** Switches the server on, and completes when the attempt has ended, however it ended. */
  public CompletableFuture<Reply> connect() {
    queue.execute(() -> switchTo(true));
    return awaitConnection();
  }

  public CompletableFuture<Reply> restart() {
    withLeases(held -> held.inUse().forEach(ServerSupervisor::restart));
    return connect();
  }

  /** Switches the server off until it is told to connect. Its open calls end now. */
  public CompletableFuture<Void> disconnect() {
    return CompletableFuture.runAsync(
        () -> {
          // In this order, or the end of a call could set off a reconnect for those that wait.
          switchTo(false);
          abandonAll("the user disconnected it");
        },
        queue);
  }

  /** Before the first plan: the user had disconnected it when the host last ran. */
  public void startDisconnected() {
    queue.execute(
        () -> {
          plan = new Plan.Hold(ServerState.DISABLED, Optional.empty(), true);
          command = Optional.of(false);
          disconnected = true;
          whyOff = Optional.of(Failure.of(LEFT_DISCONNECTED));
        });
  }

  /** Whether it is off only because the user said so. */
  public boolean isDisconnected() {
    return disconnected;
  }

  /** Ends the server for good. Calls that were sent finish. */
  public void remove() {
    queue.execute(
        () -> {
          closed = true;
          apply();
        });
  }

  /** Ends the server for good, and its open calls now. */
  public void shutDown() {
    remove();
    queue.execute(() -> abandonAll("the host is stopping"));
  }

  private boolean isConnectedFor(String sessionId) {
    Leases held = leases;
    return held != null && held.isConnectedFor(sessionId);
  }

  private void switchTo(boolean on) {
    command = Optional.of(on);
    apply();
  }

  private void apply() {
    queue.assertInside();
    boolean on = !closed && command.orElse(plan.enabled());
    disconnected = plan.enabled() && !command.orElse(true);
    whyOff = whyOff.filter(reason -> disconnected);
    Leases old = leases;
    if (on && plan instanceof Plan.Run run) {
      Supervisors.Key key =
          new Supervisors.Key(run.launch(), run.provider(), root, "", run.launch().settings());
      if (old != null && old.key().equals(key)) {
        return;
      }
      // The old process is told to end before the new one starts, as they may need the same port.
      release(old);
      leases = new Leases(supervisors, key, run.toolsKnown(), queue, onChange);
      log.forget();
    } else {
      withoutLease =
          on && plan instanceof Plan.Hold hold
              ? ServerStatus.of(hold.state(), hold.reason().map(Failure::of))
              : ServerStatus.of(ServerState.DISABLED, whyOff);
      leases = null;
      release(old);
      if (!closed) {
        log.record(withoutLease);
      }
    }
    interests.values().forEach(Cancellable::cancel);
    interests.replaceAll((interest, withdrawn) -> handOver(interest));
    onChange.run();
  }

  private Cancellable handOver(Interest interest) {
    Leases held = leases;
    return held == null ? Cancellable.NONE : held.keep(interest);
  }

  private void release(@Nullable Leases old) {
    if (old != null) {
      open.forEach((request, supervisor) -> supervisor.giveBackIfUnsent(request));
      old.releaseAll();
    }
  }

  private void withLeases(Consumer<Leases> task) {
    queue.execute(() -> Optional.ofNullable(leases).ifPresent(task));
  }

  private void abandonAll(String cause) {
    open.forEach((request, supervisor) -> supervisor.abandon(request, Failure.of(cause)));
  }

  private CompletableFuture<Reply> submit(Request.Action action, Request.Kind kind, Caller caller) {
    Request request = new Request(action, kind, caller, this::route);
    route(request);
    Futures.whenDone(request.reply, () -> queue.execute(() -> open.remove(request)));
    return request.reply;
  }

  private void route(Request request) {
    queue.execute(
        () -> {
          Leases held = leases;
          if (held == null) {
            Failure failure =
                withoutLease.failure().orElse(Failure.of("it is " + withoutLease.state().label()));
            request.reply.complete(
                new CallErrors(name, request)
                    .notRun(
                        failure, CallErrors.outlook(withoutLease, supervisors.scheduler.now())));
          } else if (!request.reply.isDone()) {
            held.use(request)
                .ifPresentOrElse(
                    supervisor -> {
                      open.put(request, supervisor);
                      supervisor.submit(request);
                    },
                    () ->
                        request.reply.complete(
                            new CallErrors(name, request).refused(held.whyFull())));
          }
        });
  }
}
