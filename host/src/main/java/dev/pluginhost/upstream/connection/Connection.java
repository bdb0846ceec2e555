package dev.pluginhost.upstream.connection;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Setting;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One session with one server, from the opening of its transport to its end. It never reconnects.
 */
public final class Connection {
  /** Hears of a connection on any thread. */
  public interface Observer {
    /** The connection takes no more requests. This comes before any outcome that says so. */
    void onLost(Connection connection, Failure failure);

    void onListsChanged(Connection connection, Set<ListKind> kinds);

    /** A log message or a resource's update, for whoever has wished for it. */
    void onBroadcast(String method, ObjectNode params);
  }

  private static final Logger log = MaskedLogger.of(Connection.class);
  private static final int LAST_WORDS = 10;

  private final Connector connector;
  private final Target target;
  private final OutputTail lastWords;
  private final Observer observer;
  private final Opening opening;
  private final RequestTable requests;

  /** Set once no request may be sent. Those that were may still be answered. */
  private final AtomicReference<@Nullable Failure> lost = new AtomicReference<>();

  /** Set once no answer can arrive. */
  private final AtomicReference<@Nullable Failure> ended = new AtomicReference<>();

  private final AtomicReference<@Nullable Runnable> onNextMessage = new AtomicReference<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile Optional<Dialect> dialect = Optional.empty();
  private volatile Runnable onClose = () -> {};
  private volatile boolean draining;
  private volatile Duration lastHeard = Duration.ZERO;

  Connection(Connector connector, Target target, Observer observer) {
    this.connector = connector;
    this.target = target;
    this.observer = observer;
    lastWords = new OutputTail(LAST_WORDS, connector.secrets);
    requests = new RequestTable(connector.scheduler);
    opening = new Opening(target.provider, target.launch.endpoint(), new Events(), connector);
  }

  /**
   * Opens the transport, shakes hands, passes on the wishes and lists. Fails with a {@link
   * FailureException}.
   */
  public CompletableFuture<Listing> start(Wishes wishes) {
    CompletableFuture<Dialect> greeted =
        Futures.then(
            opening.start(), transport -> new Handshake(this, transport, target, connector).run());
    return Futures.then(
        within(
            target.launch.settings().duration(Setting.STARTUP_TIMEOUT), "the handshake", greeted),
        spoken -> {
          dialect = Optional.of(spoken);
          spoken.wish(wishes);
          return lister().all();
        });
  }

  /** Reads every page of one list. Fails with a {@link FailureException}. */
  public CompletableFuture<List<JsonNode>> list(ListKind kind) {
    return lister().list(kind);
  }

  /**
   * Sends a request of the host's own. Cancelling the future tells the server, and drops a late
   * answer.
   */
  public CompletableFuture<Outcome> request(String method, ObjectNode params) {
    return open(method, params).outcome;
  }

  /** The same for an agent. It always asks for progress, since that is what extends a deadline. */
  public CompletableFuture<Outcome> request(
      String method, ObjectNode params, Backchannel agent, Consumer<ObjectNode> progress) {
    return dialect
        .orElseThrow()
        .exchange(
            method,
            params,
            () -> {
              RequestTable.Entry entry = requests.add(method, progress, Optional.of(agent));
              submit(entry, Modern.withMeta(params, Json.object().put("progressToken", entry.id)));
              return entry.outcome;
            });
  }

  public CompletableFuture<Outcome> probe() {
    String method = dialect.orElseThrow().probeMethod();
    return request(target.habits.avoids(method) ? ListKind.TOOLS.method : method, Json.object());
  }

  public void wish(Wishes wishes) {
    dialect.orElseThrow().wish(wishes);
  }

  /**
   * Ends when the server has taken in the wish for this resource, or with none for the log level.
   */
  public CompletableFuture<Outcome> granted(Optional<String> resource) {
    return dialect.orElseThrow().granted(resource);
  }

  /** When the server last sent any message, on the scheduler's clock. */
  public Duration lastHeard() {
    return lastHeard;
  }

  /** Runs {@code action} at the server's next message, in place of any earlier such action. */
  public void whenNextHeard(Runnable action) {
    onNextMessage.set(action);
  }

  /** A failure of this connection, with the server's last words. */
  public Failure failure(String cause) {
    return failureOf(CloseReason.of(cause));
  }

  /** Lets the open requests finish, and then closes. */
  public void closeWhenIdle() {
    draining = true;
    dialect.ifPresent(Dialect::stop);
    closeIfDrained();
  }

  /** Closes now. Open requests end as unknown, with this failure. */
  public void close(Failure failure) {
    if (closed.compareAndSet(false, true)) {
      lost.compareAndSet(null, failure);
      ended.compareAndSet(null, failure);
      dialect.ifPresent(Dialect::stop);
      opening.close();
      onClose.run();
      requests.all().forEach(entry -> entry.outcome.complete(new Outcome.Unknown(failure)));
    }
  }

  RequestTable.Entry open(String method, ObjectNode params) {
    RequestTable.Entry entry = requests.add(method, progress -> {}, Optional.empty());
    submit(entry, params);
    return entry;
  }

  /** Runs {@code action} at the close, which comes before the server's next connection. */
  void whenClosed(Runnable action) {
    onClose = action;
  }

  /** The result of one of the host's own requests; anything else is thrown. */
  JsonNode resultOf(String method, Outcome outcome) {
    if (!(outcome instanceof Outcome.Answered answered)) {
      throw new FailureException(((Outcome.Failed) outcome).failure());
    }
    if (answered.reply() instanceof Reply.Fault fault) {
      throw new FailureException(failure(method + " failed: " + fault.message()));
    }
    return ((Reply.Result) answered.reply()).value();
  }

  <T> CompletableFuture<T> within(Duration limit, String what, CompletableFuture<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Consumer<String> fail =
        cause -> result.completeExceptionally(new FailureException(failure(cause)));
    Cancellable timer =
        connector.scheduler.schedule(
            limit, () -> fail.accept(what + " did not finish within " + Text.of(limit)));
    Futures.whenDone(
        result,
        () -> {
          timer.cancel();
          work.cancel(true);
        });
    Futures.whenDone(
        work,
        result::complete,
        thrown ->
            result.completeExceptionally(
                thrown instanceof FailureException
                    ? thrown
                    : new FailureException(failure(Text.of(thrown)))));
    return result;
  }

  CompletableFuture<SendOutcome> send(byte[] message) {
    return opening.send(message);
  }

  void sendAndForget(ObjectNode message) {
    if (ended.get() == null) {
      opening.whenOpen(() -> Futures.whenDone(send(Json.bytes(message)), () -> {}));
    }
  }

  void answer(RequestTable.Entry entry, Reply reply) {
    target.habits.onAnswered(entry.method);
    entry.outcome.complete(
        new Outcome.Answered(
            dialect.map(spoken -> spoken.incoming(entry.method, reply)).orElse(reply)));
  }

  void announceChange(Set<ListKind> kinds) {
    observer.onListsChanged(this, kinds);
  }

  void broadcast(String method, ObjectNode params) {
    observer.onBroadcast(method, params);
  }

  void acknowledge(JsonNode subscriptionId) {
    dialect.ifPresent(spoken -> spoken.onAcknowledged(subscriptionId));
  }

  void heard() {
    lastHeard = connector.scheduler.elapsed();
    Runnable waiting = onNextMessage.getAndSet(null);
    if (waiting != null) {
      waiting.run();
    }
  }

  void note(String line) {
    lastWords.add(line);
    target.output.add(line);
    target.log.print(line);
  }

  void warn(String problem) {
    log.warn("Server \"{}\": {}", target.launch.name(), problem);
  }

  private Lister lister() {
    return new Lister(
        this,
        dialect.orElseThrow(),
        target.habits,
        target.launch.settings().duration(Setting.CATALOG_TIMEOUT));
  }

  private void submit(RequestTable.Entry entry, ObjectNode params) {
    Failure gone = lost.get();
    CompletableFuture<SendOutcome> verdict;
    if (gone == null) {
      ObjectNode spoken =
          dialect
              .map(era -> era.outgoing(entry.method, params, entry.agent.orElse(Backchannel.NONE)))
              .orElse(params);
      ObjectNode request = JsonRpc.request(entry.id, entry.method, spoken);
      // The official clients leave out empty params, and some servers refuse them.
      byte[] message = Json.bytes(spoken.isEmpty() ? request.without("params") : request);
      entry.sent = message;
      verdict = send(message);
    } else {
      verdict = completedFuture(new SendOutcome.NotSent(gone.cause()));
    }
    Futures.whenDone(verdict, given -> judge(entry, given), cancelled -> {});
    Futures.whenDone(
        entry.outcome,
        () -> {
          if (!entry.answered) {
            verdict.cancel(true);
            if (entry.outcome.isCancelled() && dialect.isPresent()) {
              sendAndForget(JsonRpc.cancelled(entry.id));
            }
          }
          requests.remove(entry);
          closeIfDrained();
        });
  }

  private void judge(RequestTable.Entry entry, SendOutcome verdict) {
    if (verdict instanceof SendOutcome.NotSent notSent) {
      entry.outcome.complete(new Outcome.NotSent(lose(failure(notSent.reason()))));
    } else if (verdict instanceof SendOutcome.MaybeSent maybeSent) {
      entry.outcome.complete(new Outcome.Unknown(logged(entry, failure(maybeSent.reason()))));
    } else if (verdict instanceof SendOutcome.Refused refused) {
      if (entry.agent.isEmpty()) {
        // Not for calls, or steady traffic would spare a server that refuses all of it any probe.
        heard();
      }
      entry.outcome.complete(new Outcome.Refused(logged(entry, failure(refused.reason()))));
    } else {
      entry.written = true;
      giveUpIfEnded(entry);
    }
  }

  /** A remote server prints nothing, so this is all that its log can show of a failed request. */
  private Failure logged(RequestTable.Entry entry, Failure failure) {
    if (!closed.get()) {
      target.log.print(entry.method + " failed: " + failure.cause());
    }
    return failure;
  }

  private void giveUpIfEnded(RequestTable.Entry entry) {
    Failure end = ended.get();
    if (end != null && entry.written) {
      entry.outcome.complete(new Outcome.Unknown(end));
    }
  }

  /** Returns the first failure, which is the cause of the later ones. */
  private Failure lose(Failure failure) {
    if (lost.compareAndSet(null, failure) && !failure.needsAuth()) {
      requests
          .oldest()
          .filter(entry -> target.habits.onLostDuring(entry.method))
          .ifPresent(
              entry ->
                  warn(
                      "it is not asked %s again, since that ends its connection"
                          .formatted(entry.method)));
    }
    Failure first = requireNonNull(lost.get());
    // Told each time, so that no thread's outcome can get ahead of another thread's notice.
    observer.onLost(this, first);
    return first;
  }

  private void closeIfDrained() {
    if (draining && requests.isEmpty()) {
      close(Failure.of("the connection was replaced"));
    }
  }

  private Failure failureOf(CloseReason reason) {
    String cause = Text.shorten(connector.secrets.mask(Text.oneLine(reason.message())), 1000);
    return new Failure(
        cause, reason.exitCode(), lastWords.lines(), reason.needsAuth(), reason.retryAfter());
  }

  private final class Events implements TransportListener {
    private final Inbox inbox =
        new Inbox(Connection.this, requests, new Questions(requests, target), connector.scheduler);

    @Override
    public void onMessage(byte[] message) {
      inbox.receive(message, null);
    }

    @Override
    public void onMessageDuring(byte[] request, byte[] message) {
      inbox.receive(message, request);
    }

    @Override
    public void onDiagnostic(String line) {
      note(line);
    }

    @Override
    public void onClosed(CloseReason reason) {
      ended.compareAndSet(null, lose(failureOf(reason)));
      requests.all().forEach(Connection.this::giveUpIfEnded);
    }
  }
}
