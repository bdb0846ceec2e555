package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.upstream.supervisor.Presence;
import dev.pluginhost.upstream.supervisor.Presence.Sign;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One agent's conversation: its open requests, the host's questions to it, and what it wants to
 * hear.
 */
final class AgentSession implements Presence {
  static final int MAX_SUBSCRIPTIONS = 1000;

  /** The key of the wish for log messages, which no resource's URI can be. */
  static final String LOGS = "";

  final KnownLists lists;
  final EarlyCancellations cancelledEarly = new EarlyCancellations();
  final Workspace workspace;

  private record Open(CompletableFuture<Reply> reply, Outlet outlet, Consumer<String> cutOff) {}

  private final String id;
  private final Map<JsonNode, Open> requests = new ConcurrentHashMap<>();
  private final Map<Long, CompletableFuture<Reply>> questions = new ConcurrentHashMap<>();

  /** Each standing wish, and the future whose end is its end. */
  private final Map<String, CompletableFuture<Void>> wishes = new ConcurrentHashMap<>();

  private final AtomicReference<@Nullable Consumer<JsonNode>> stream = new AtomicReference<>();
  private volatile boolean hasListened;
  private volatile ObjectNode capabilities;
  private volatile Optional<LogLevel> logLevel = Optional.empty();

  /** A session that is {@code resumed} began under an earlier host, or another replica. */
  AgentSession(String id, ObjectNode capabilities, boolean resumed) {
    this.id = id;
    this.capabilities = capabilities;
    this.lists = new KnownLists(resumed);
    this.workspace = new Workspace(resumed);
  }

  String id() {
    return id;
  }

  ObjectNode capabilities() {
    return capabilities;
  }

  void declare(ObjectNode declared) {
    capabilities = declared;
  }

  Optional<LogLevel> logLevel() {
    return logLevel;
  }

  void setLogLevel(LogLevel level) {
    logLevel = Optional.of(level);
  }

  /** {@code cutOff} tells the agent why a request that it has not cancelled gets no reply. */
  void track(
      JsonNode requestId, CompletableFuture<Reply> reply, Outlet outlet, Consumer<String> cutOff) {
    Open open = new Open(reply, outlet, cutOff);
    requests.put(requestId, open);
    Futures.whenDone(reply, () -> requests.remove(requestId, open));
    if (cancelledEarly.take(requestId)) {
      reply.cancel(true);
    }
  }

  void cancel(JsonNode requestId, Scheduler scheduler) {
    // Noted first, so that a request which is being tracked at this moment is not missed.
    cancelledEarly.add(requestId, scheduler);
    Open open = requests.get(requestId);
    if (open != null) {
      cancelledEarly.take(requestId);
      open.reply().cancel(true);
    }
  }

  /** For a request that the host takes up anew under the same id. */
  void withdraw(JsonNode requestId) {
    Optional.ofNullable(requests.get(requestId)).ifPresent(open -> open.reply().cancel(true));
  }

  void cancelAllOn(Outlet outlet) {
    requests.values().stream()
        .filter(open -> open.outlet().equals(outlet))
        .forEach(open -> open.reply().cancel(true));
  }

  void end(String reason) {
    for (Open open : requests.values()) {
      open.cutOff().accept(reason);
      open.reply().cancel(true);
    }
    endWishes();
  }

  void endWishes() {
    List.copyOf(wishes.keySet()).forEach(this::endWish);
  }

  /** Replaces the wish with this key, and returns the future that ends with the new one. */
  CompletableFuture<Void> wish(String key) {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Optional.ofNullable(wishes.put(key, ended)).ifPresent(old -> old.complete(null));
    return ended;
  }

  void endWish(String key) {
    Optional.ofNullable(wishes.remove(key)).ifPresent(ended -> ended.complete(null));
  }

  int wishCount() {
    return wishes.size();
  }

  /**
   * Makes {@code outlet} the way for what belongs to no request, and announces changed lists on it.
   */
  Cancellable listen(Toolbox toolbox, Consumer<JsonNode> outlet) {
    stream.set(outlet);
    hasListened = true;
    Cancellable watch =
        lists.watch(
            toolbox,
            List.of(ListKind.values()),
            method -> outlet.accept(JsonRpc.notification(method)));
    return () -> {
      watch.cancel();
      stream.compareAndSet(outlet, null);
    };
  }

  boolean isListening() {
    return stream.get() != null;
  }

  @Override
  public Sign sign() {
    if (isListening()) {
      return Sign.HERE;
    }
    return hasListened ? Sign.GONE : Sign.UNKNOWN;
  }

  boolean isPresent() {
    return isListening() || !requests.isEmpty();
  }

  /**
   * Sends what belongs to no request. Beside an open request it arrives before that request's
   * answer.
   */
  void tell(String method, ObjectNode params) {
    requests.values().stream()
        .<Consumer<JsonNode>>map(open -> open.outlet()::offer)
        .findAny()
        .or(() -> Optional.ofNullable(stream.get()))
        .ifPresent(outlet -> outlet.accept(JsonRpc.notification(method, params)));
  }

  CompletableFuture<Reply> ask(String method, ObjectNode params, Outlet outlet) {
    // Not a counter: a late answer to an earlier host's question must not approve one of this
    // host's.
    long questionId = ThreadLocalRandom.current().nextLong(1, 1L << 53);
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    questions.put(questionId, answer);
    Futures.whenDone(answer, () -> questions.remove(questionId));
    Futures.whenCancelled(answer, () -> outlet.offer(JsonRpc.cancelled(questionId)));
    outlet.send(JsonRpc.request(questionId, method, params));
    return answer;
  }

  void onAnswer(JsonNode response) {
    Optional.ofNullable(questions.get(response.path("id").asLong()))
        .ifPresent(question -> question.complete(Reply.in(response)));
  }
}
