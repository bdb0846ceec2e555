package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A modern agent's request. Such an agent cannot be sent a question, so the request is answered
 * with {@code input_required} and parked, and the work goes on when the agent comes back with the
 * input.
 */
final class StatelessCall extends AgentCaller {
  private static final Set<String> MAY_NEED_INPUT =
      Set.of("tools/call", "prompts/get", "resources/read");

  /** One HTTP request, or line of input, of the call. */
  private record Leg(ObjectNode params, Outlet outlet, CompletableFuture<Reply> reply) {}

  private record Asked(ObjectNode open, ObjectNode answers, CompletableFuture<Reply> reply) {}

  private final String method;
  private final String subject;
  private final String sessionId;
  private final Optional<AgentSession> session;
  private final ParkedCalls parked;
  private final SerialQueue queue = new SerialQueue();
  private final Queue<Asked> asked = new ArrayDeque<>();
  private final CompletableFuture<Reply> work = new CompletableFuture<>();
  private @Nullable Asked shown;
  private volatile Leg leg;

  StatelessCall(
      String method,
      ObjectNode params,
      Outlet outlet,
      String sessionId,
      Optional<AgentSession> session,
      ParkedCalls parked) {
    this.method = method;
    this.subject = subjectOf(method, params);
    this.sessionId = sessionId;
    this.session = session;
    this.parked = parked;
    leg = newLeg(params, outlet);
  }

  CompletableFuture<Reply> run(Supplier<CompletableFuture<Reply>> start) {
    CompletableFuture<Reply> first = leg.reply();
    Futures.forward(start.get(), work);
    Futures.whenDone(work, () -> queue.execute(this::advance));
    return first;
  }

  /** About how many bytes it keeps in memory. */
  int size() {
    return Json.bytes(leg.params()).length;
  }

  boolean isResumedBy(String otherSession, String otherMethod, ObjectNode params) {
    return sessionId.equals(otherSession) && subject.equals(subjectOf(otherMethod, params));
  }

  /** What is still unanswered after this is asked again. */
  CompletableFuture<Reply> resume(ObjectNode params, Outlet outlet) {
    Leg next = newLeg(params, outlet);
    queue.execute(
        () -> {
          leg = next;
          if (shown != null) {
            takeAnswers(shown, params.path("inputResponses"));
          }
          advance();
        });
    return next.reply();
  }

  void abandon() {
    work.cancel(true);
  }

  @Override
  public CompletableFuture<Reply> ask(ObjectNode questions) {
    Asked next = new Asked(questions.deepCopy(), Json.object(), new CompletableFuture<>());
    queue.execute(
        () -> {
          asked.add(next);
          advance();
        });
    return next.reply();
  }

  @Override
  public String sessionId() {
    return sessionId;
  }

  @Override
  public String conversationId() {
    return conversationIn(leg.params());
  }

  @Override
  public Object conversation() {
    return session.isPresent() ? session.get() : this;
  }

  @Override
  public ObjectNode capabilities() {
    return MAY_NEED_INPUT.contains(method)
            && leg.params().path("_meta").get(Modern.CAPABILITIES) instanceof ObjectNode declared
        ? declared
        : Json.object();
  }

  @Override
  public Optional<LogLevel> logLevel() {
    return LogLevel.of(leg.params().path("_meta").path(Modern.LOG_LEVEL));
  }

  @Override
  public void progress(ObjectNode params) {
    Leg current = leg;
    if (!current.reply().isDone()) {
      sendProgress(current.params(), params, current.outlet());
    }
  }

  @Override
  public void notify(String notification, ObjectNode params) {
    Leg current = leg;
    if (!current.reply().isDone()
        && notification.equals(LogLevel.NOTIFICATION)
        && logLevel().filter(level -> level.admits(params)).isPresent()) {
      current.outlet().offer(JsonRpc.notification(notification, params));
    }
  }

  private void advance() {
    asked.removeIf(question -> question.reply().isDone());
    if (leg.reply().isDone()) {
      return;
    }
    if (work.isDone()) {
      Futures.forward(work, leg.reply());
    } else if (!asked.isEmpty()) {
      shown = asked.element();
      leg.reply().complete(parked.park(this, shown.open().deepCopy()));
    }
  }

  private static void takeAnswers(Asked question, JsonNode responses) {
    for (Map.Entry<String, JsonNode> response : responses.properties()) {
      if (response.getValue().isObject() && question.open().remove(response.getKey()) != null) {
        question.answers().set(response.getKey(), response.getValue());
      }
    }
    if (question.open().isEmpty()) {
      question.reply().complete(new Reply.Result(question.answers()));
    }
  }

  private Leg newLeg(ObjectNode params, Outlet outlet) {
    Leg next = new Leg(params, outlet, new CompletableFuture<>());
    Futures.whenCancelled(next.reply(), this::abandon);
    return next;
  }

  private static String subjectOf(String method, ObjectNode params) {
    return method + " " + params.path("name").asText() + " " + params.path("uri").asText();
  }
}
