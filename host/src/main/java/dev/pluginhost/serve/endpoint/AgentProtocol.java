package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.project.ProjectException;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** Answers agents' messages, of either era and by whichever transport they came. */
final class AgentProtocol {
  private static final Logger log = MaskedLogger.of(AgentProtocol.class);

  /** The answers to a batch are all held until its last has come. */
  private static final int MAX_BATCH = 1_000;

  private final HostIdentity identity;
  private final ParkedCalls parked;
  private final Scheduler scheduler;

  @Inject
  AgentProtocol(HostIdentity identity, ParkedCalls parked, Scheduler scheduler) {
    this.identity = identity;
    this.parked = parked;
    this.scheduler = scheduler;
  }

  /** Whether this is a JSON-RPC message, or a batch of them. */
  static boolean isWellFormed(JsonNode body) {
    return body.isArray()
        ? !body.isEmpty() && body.valueStream().allMatch(AgentProtocol::isMessage)
        : isMessage(body);
  }

  static boolean expectsAnswer(JsonNode body) {
    return body.isArray()
        ? body.valueStream().anyMatch(AgentProtocol::expectsAnswer)
        : body.has("method") && body.has("id");
  }

  /** The first to need a list after a change builds it, which no other socket should wait for. */
  static boolean needsLists(JsonNode body) {
    String method = body.path("method").asText();
    return body.isArray()
        || method.equals("initialize")
        || method.equals(Modern.LISTEN)
        || ListKind.listedBy(method).isPresent();
  }

  /** Takes a body that expects no answer. */
  void hear(AgentSession session, JsonNode body) {
    if (body.isArray()) {
      body.forEach(message -> hear(session, message));
    } else if (!body.has("method")) {
      session.onAnswer(body);
    } else if (body.path("method").asText().equals("notifications/cancelled")) {
      session.cancel(body.at("/params/requestId"), scheduler);
    }
  }

  /**
   * The response to a well-formed body; nothing for a notification or a cancelled request. It never
   * fails.
   */
  CompletableFuture<Optional<JsonNode>> handle(
      AgentSession session, Toolbox toolbox, JsonNode body, Outlet outlet) {
    if (body.isArray() && body.size() > MAX_BATCH && expectsAnswer(body)) {
      return completedFuture(
          Optional.of(
              Unanswered.notRun(
                  body, "The batch has more than the limit of " + MAX_BATCH + " messages")));
    }
    if (body.isArray()) {
      return joined(
          body.valueStream().map(message -> handle(session, toolbox, message, outlet)).toList());
    }
    ObjectNode params = JsonRpc.params(body);
    String method = body.path("method").asText();
    if (!expectsAnswer(body)) {
      hear(session, body);
      return completedFuture(Optional.empty());
    }
    if (session.cancelledEarly.take(body.path("id"))) {
      return completedFuture(Optional.empty());
    }
    CompletableFuture<Reply> reply =
        unlessFromSelf(
            params,
            () ->
                ModernMethods.isModern(body)
                    ? new ModernMethods(session.id(), Optional.of(session), toolbox, parked)
                        .answer(body.path("id"), method, params, outlet)
                    : new LegacyMethods(session, toolbox).answer(method, params, outlet));
    CompletableFuture<Optional<JsonNode>> response = responseTo(body, reply);
    Consumer<String> cutOff =
        reason -> {
          if (!method.equals(Modern.LISTEN)) {
            response.complete(Optional.of(Unanswered.mayHaveRun(body, reason)));
          }
        };
    session.track(body.path("id"), reply, outlet, cutOff);
    session.cancelledEarly.onBegun(body.path("id"));
    return response;
  }

  /** The same once the toolbox is known. Until then the request can be cancelled, too. */
  CompletableFuture<Optional<JsonNode>> handleWhen(
      CompletableFuture<Toolbox> toolbox, AgentSession session, JsonNode body, Outlet outlet) {
    CompletableFuture<Reply> waiting = new CompletableFuture<>();
    session.track(body.path("id"), waiting, outlet, reason -> {});
    return toolbox
        .whenComplete((known, failure) -> waiting.complete(new Reply.Result(Json.object())))
        .thenCompose(
            known ->
                waiting.isCancelled()
                    ? completedFuture(Optional.<JsonNode>empty())
                    : handle(session, known, body, outlet))
        .exceptionally(failure -> Optional.of(responseToFailure(body, Futures.unwrap(failure))));
  }

  /**
   * A modern request over HTTP, where only the {@code owner} of its token tells one agent from
   * another. Cancelling the future cancels it.
   */
  CompletableFuture<Reply> handleAlone(
      String owner, Toolbox toolbox, JsonNode request, Outlet outlet) {
    ObjectNode params = JsonRpc.params(request);
    return unlessFromSelf(
        params,
        () ->
            new ModernMethods("stateless" + owner, Optional.empty(), toolbox, parked)
                .answer(request.path("id"), request.path("method").asText(), params, outlet));
  }

  static CompletableFuture<Optional<JsonNode>> responseTo(
      JsonNode request, CompletableFuture<Reply> reply) {
    return reply.handle(
        (value, failure) ->
            reply.isCancelled()
                ? Optional.empty()
                : Optional.of(
                    failure == null
                        ? value.toResponse(request.path("id"))
                        : responseToFailure(request, Futures.unwrap(failure))));
  }

  private CompletableFuture<Reply> unlessFromSelf(
      ObjectNode params, Supplier<CompletableFuture<Reply>> answer) {
    return identity.isClientIn(params)
        ? completedFuture(
            Reply.fault(JsonRpc.INVALID_REQUEST, "this entry points back at the host itself"))
        : answer.get();
  }

  private static CompletableFuture<Optional<JsonNode>> joined(
      List<CompletableFuture<Optional<JsonNode>>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done -> {
              ArrayNode responses = Json.array();
              parts.forEach(part -> part.join().ifPresent(responses::add));
              return responses.isEmpty() ? Optional.empty() : Optional.of(responses);
            });
  }

  static JsonNode responseToFailure(JsonNode request, Throwable failure) {
    if (failure instanceof ProjectException) {
      return Unanswered.notRun(request, Text.of(failure));
    }
    log.error("{} failed", request.path("method").asText(), failure);
    return Unanswered.mayHaveRun(request, "The host failed; its log has the details");
  }

  private static boolean isMessage(JsonNode message) {
    if (!message.has("method")) {
      return message.has("id") && (message.has("result") || message.has("error"));
    }
    JsonNode id = message.path("id");
    return message.path("method").isTextual()
        && (id.isMissingNode() || id.isTextual() || id.isNumber());
  }
}
