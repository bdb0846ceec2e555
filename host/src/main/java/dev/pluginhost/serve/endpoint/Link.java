package dev.pluginhost.serve.endpoint;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Pending;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.Pieces;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.serve.http.Admission;
import dev.pluginhost.serve.http.Frames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * One agent's stdio conversation, carried by {@code attach.mjs} over one connection. Each line is
 * settled once under its number, so that the relay knows what a dead host leaves open.
 */
final class Link implements Frames.Receiver, Outlet, Seat.Occupant {
  /** What all links of a host use. */
  record Services(
      AgentProtocol protocol, Admission admission, Scheduler scheduler, Executor executor) {}

  /** The number of a frame that settles no line. */
  private static final int UNNUMBERED = 0;

  /** Parsing more than this would hold up other connections. */
  private static final int MAX_QUICK_BYTES = 64 << 10;

  private final Services host;
  private final Frames frames;
  private final AgentSession session;
  private final Seat seat;
  private final LinkHooks hooks;
  private final boolean adrift;
  private final Optional<Runnable> presence;
  private final Pending calls = new Pending();
  private final Map<Integer, JsonNode> subscriptions = new ConcurrentHashMap<>();
  private Optional<Cancellable> listening = Optional.empty();
  private boolean closed;

  /** An agent that is {@code adrift} runs in a folder that is nobody's project. */
  Link(
      Services host,
      Frames frames,
      AgentSession session,
      Seat seat,
      LinkHooks hooks,
      boolean adrift) {
    this.host = host;
    this.frames = frames;
    this.session = session;
    this.seat = seat;
    this.hooks = hooks;
    this.adrift = adrift;
    this.presence = host.admission().admit(false);
  }

  @Override
  public CompletableFuture<?> receive(int number, byte[] line, Runnable release) {
    Optional<Runnable> admitted = host.admission().admit(true);
    if (admitted.isEmpty()) {
      release.run();
      refuse(number, "");
      return completedFuture(null);
    }
    CompletableFuture<Void> over = new CompletableFuture<>();
    Futures.whenDone(over, release);
    Futures.whenDone(over, admitted.get());
    Executor reader = line.length <= MAX_QUICK_BYTES ? directExecutor() : host.executor();
    CompletableFuture<Void> taken =
        completedFuture(line)
            .thenComposeAsync(bytes -> take(number, AgentLine.read(bytes), over), reader);
    Futures.whenDone(taken, done -> {}, over::completeExceptionally);
    return taken;
  }

  @Override
  public void refuse(int number, String reason) {
    frames.send(-number, List.of(reason.getBytes(UTF_8)));
  }

  @Override
  public void send(JsonNode message) {
    settle(UNNUMBERED, Optional.of(message));
  }

  @Override
  public void offer(JsonNode message) {
    if (!frames.isFarBehind()) {
      send(message);
    }
  }

  @Override
  public CompletableFuture<?> moved(Toolbox from, Toolbox to) {
    if (session.isListening()) {
      listen(to);
    }
    for (int number : List.copyOf(subscriptions.keySet())) {
      JsonNode request = subscriptions.remove(number);
      if (request != null) {
        Subscription.announceEveryList(request, this);
        session.withdraw(request.path("id"));
        subscribe(number, request, completedFuture(to));
      }
    }
    return calls.allDone().thenRun(() -> from.endSession(session.id()));
  }

  @Override
  public void closed() {
    synchronized (this) {
      closed = true;
      listening.ifPresent(Cancellable::cancel);
    }
    session.end("The agent left before the answer came");
    seat.leave();
    seat.remembered().ifPresent(toolbox -> toolbox.endSession(session.id()));
    presence.ifPresent(Runnable::run);
  }

  /** Completes when the next line may follow, which keeps a cancellation behind its call. */
  private CompletableFuture<Void> take(int number, AgentLine line, CompletableFuture<Void> over) {
    if (line instanceof AgentLine.Unusable unusable) {
      settle(number, unusable.error());
      over.complete(null);
      return over;
    }
    JsonNode body = ((AgentLine.Message) line).body();
    Optional<Toolbox> known = seat.remembered();
    if (known.isPresent() && number != UNNUMBERED && isQuick(body)) {
      Futures.forward(handle(number, body, completedFuture(known.get())), over);
      return completedFuture(null);
    }
    return CompletableFuture.runAsync(
        () -> Futures.forward(takeSlowly(number, body), over), host.executor());
  }

  private boolean isQuick(JsonNode body) {
    return AgentProtocol.expectsAnswer(body)
        ? !AgentProtocol.needsLists(body) && !needsRoots()
        : !body.has("method") || body.path("method").asText().equals("notifications/cancelled");
  }

  private CompletableFuture<Void> takeSlowly(int number, JsonNode body) {
    String method = body.path("method").asText();
    if (number == UNNUMBERED) {
      // The greeting that an earlier host has answered.
      if (body.at("/params/capabilities") instanceof ObjectNode declared) {
        session.declare(declared);
      }
      Futures.whenDone(place(), this::listen, notNow -> {});
      return completedFuture(null);
    }
    if (method.equals("notifications/roots/list_changed")) {
      session.workspace.onRootsChanged();
    }
    CompletableFuture<Toolbox> toolbox = method.equals("initialize") ? seat.find(this) : place();
    if (!method.equals("initialize") && !ModernMethods.isModern(body)) {
      Futures.whenDone(toolbox, this::listenUnlessListening, notNow -> {});
    }
    return handle(number, body, toolbox);
  }

  /** No request is served before it is known whose rules and servers apply to it. */
  private CompletableFuture<Toolbox> place() {
    return needsRoots()
        ? askForRoots().thenComposeAsync(known -> seat.find(this), host.executor())
        : seat.find(this);
  }

  private boolean needsRoots() {
    return adrift && session.capabilities().has("roots");
  }

  private CompletableFuture<Void> askForRoots() {
    return session.workspace.settle(
        () -> session.ask(Backchannel.ROOTS, Json.object(), this),
        host.scheduler(),
        () -> seat.lookAgain(this));
  }

  /** Completes when the line no longer needs this host. A subscription never does. */
  private CompletableFuture<Void> handle(
      int number, JsonNode body, CompletableFuture<Toolbox> toolbox) {
    if (!AgentProtocol.expectsAnswer(body)) {
      host.protocol().hear(session, body);
      settle(number, Optional.empty());
      return completedFuture(null);
    }
    if (body.path("method").asText().equals(Modern.LISTEN)) {
      subscribe(number, body, toolbox);
      return completedFuture(null);
    }
    CompletableFuture<Void> settled =
        (hooks.isCalledBy(body)
                ? answerHook(body, toolbox)
                : responseTo(hooks.marked(body), toolbox))
            .thenAccept(answer -> settle(number, answer))
            .exceptionally(
                failure -> {
                  settle(number, Optional.of(AgentProtocol.responseToFailure(body, failure)));
                  return null;
                });
    calls.add(settled);
    return settled;
  }

  private CompletableFuture<Optional<JsonNode>> answerHook(
      JsonNode request, CompletableFuture<Toolbox> toolbox) {
    CompletableFuture<Reply> reply = hooks.answer(request, toolbox.thenApply(Toolbox::project));
    session.track(request.path("id"), reply, this, reason -> {});
    return AgentProtocol.responseTo(request, reply);
  }

  private void subscribe(int number, JsonNode request, CompletableFuture<Toolbox> toolbox) {
    subscriptions.put(number, request);
    Futures.whenDone(
        responseTo(request, toolbox),
        answer -> {
          if (subscriptions.remove(number) != null) {
            settle(number, answer);
          }
        },
        never -> {});
  }

  private CompletableFuture<Optional<JsonNode>> responseTo(
      JsonNode body, CompletableFuture<Toolbox> toolbox) {
    return toolbox.isDone() && !toolbox.isCompletedExceptionally()
        ? host.protocol().handle(session, toolbox.join(), body, this)
        : host.protocol().handleWhen(toolbox, session, body, this);
  }

  private void settle(int number, Optional<JsonNode> message) {
    frames.send(number, message.isEmpty() ? List.of() : Pieces.of("", message.get(), "\n"));
  }

  private synchronized void listenUnlessListening(Toolbox toolbox) {
    if (listening.isEmpty()) {
      listen(toolbox);
    }
  }

  private synchronized void listen(Toolbox toolbox) {
    listening.ifPresent(Cancellable::cancel);
    listening = closed ? Optional.empty() : Optional.of(session.listen(toolbox, this::offer));
  }
}
