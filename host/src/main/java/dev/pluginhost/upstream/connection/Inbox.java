package dev.pluginhost.upstream.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Utf8;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.Envelope;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sorts what a server sends into answers, notifications, questions and noise. */
final class Inbox {
  private static final int KEPT_NOISE_BYTES = 4096;

  /** How long a call may keep silent after an error under another id on its own stream. */
  private static final Duration DOUBT = Duration.ofSeconds(5);

  /** The same where the error may be meant for another: the TypeScript SDK's own timeout. */
  private static final Duration FAINT_DOUBT = Duration.ofSeconds(60);

  private final Connection connection;
  private final RequestTable requests;
  private final Questions questions;
  private final Scheduler scheduler;

  Inbox(Connection connection, RequestTable requests, Questions questions, Scheduler scheduler) {
    this.connection = connection;
    this.requests = requests;
    this.questions = questions;
    this.scheduler = scheduler;
  }

  /** {@code during} is the request on whose stream it came, if the transport knows. */
  void receive(byte[] bytes, byte @Nullable [] during) {
    JsonNode message;
    try {
      message = parse(bytes);
    } catch (IOException e) {
      unreadable(bytes, e);
      return;
    }
    boolean understood = false;
    for (JsonNode one : message.isArray() ? message : List.of(message)) {
      understood |= dispatch(one, during);
    }
    if (!understood) {
      noise(bytes);
    }
  }

  /** A stray byte from a legacy code page should cost one character, not the whole answer. */
  private static JsonNode parse(byte[] bytes) throws IOException {
    try {
      return Json.parse(bytes);
    } catch (JsonProcessingException e) {
      if (Utf8.isWellFormed(bytes)) {
        throw e;
      }
      return Json.parse(new String(bytes, UTF_8));
    }
  }

  private boolean dispatch(JsonNode message, byte @Nullable [] during) {
    JsonNode id = message.path("id");
    if (message.path("method").isTextual() && message.has("jsonrpc")) {
      connection.heard();
      if (message.hasNonNull("id")) {
        requests.suspect(during).ifPresent(entry -> entry.doubt.cancel());
        Futures.whenDone(
            questions.answer(message, during),
            reply -> connection.sendAndForget(reply.toResponse(id)),
            withdrawn -> {});
      } else {
        notification(message.path("method").asText(), JsonRpc.params(message), during);
      }
      return true;
    }
    if (message.has("jsonrpc") && message.hasNonNull("error") && !requests.isOwed(id)) {
      requests.suspect(during).ifPresent(entry -> doubt(entry, message, during != null));
      return false;
    }
    if (!message.hasNonNull("id") || !(message.has("result") || message.has("error"))) {
      return false;
    }
    Optional<RequestTable.Entry> answered = requests.answered(id);
    connection.heard();
    if (answered.isPresent()) {
      questions.onAnswer(answered.get(), message);
      connection.answer(answered.get(), Reply.in(message));
    }
    return true;
  }

  private void notification(String method, ObjectNode params, byte @Nullable [] during) {
    Set<ListKind> changed =
        Arrays.stream(ListKind.values())
            .filter(kind -> kind.changeNotification().equals(method))
            .collect(Collectors.toSet());
    if (!changed.isEmpty()) {
      connection.announceChange(changed);
      return;
    }
    switch (method) {
      case "notifications/progress" ->
          requests
              .find(params.path("progressToken"))
              .ifPresent(
                  entry -> {
                    entry.doubt.cancel();
                    entry.progress.accept(params);
                  });
      case "notifications/cancelled" -> cancelled(params.path("requestId"));
      case Backchannel.ELICITATION_COMPLETE -> questions.onCompleted(params);
      case Modern.ACKNOWLEDGED ->
          connection.acknowledge(params.path("_meta").path(Modern.SUBSCRIPTION));
      case "notifications/resources/updated" ->
          connection.broadcast(method, Modern.withoutMeta(params, Modern.SUBSCRIPTION));
      default -> {
        if (method.equals(LogLevel.NOTIFICATION)) {
          noise(asLine(params).getBytes(UTF_8));
          connection.broadcast(method, params);
        }
        requests.causes(during).stream()
            .findFirst()
            .flatMap(entry -> entry.agent)
            .ifPresent(agent -> agent.notify(method, params));
      }
    }
  }

  /** A platform that gives up on a call may say so under an id of its own, and nothing more. */
  private void doubt(RequestTable.Entry call, JsonNode response, boolean onOwnStream) {
    String cause =
        "the server sent an error under another id, and then no answer (%s)"
            .formatted(((Reply.Fault) Reply.in(response)).message());
    call.doubt.cancel();
    call.doubt =
        scheduler.schedule(
            onOwnStream ? DOUBT : FAINT_DOUBT,
            () -> call.outcome.complete(new Outcome.Unknown(connection.failure(cause))));
  }

  /** A legacy server withdraws a question so, and a modern one ends a subscription. */
  private void cancelled(JsonNode id) {
    questions.withdraw(id);
    requests
        .find(id)
        .filter(entry -> entry.method.equals(Modern.LISTEN))
        .ifPresent(entry -> entry.outcome.complete(Outcome.DONE));
  }

  /** If it was meant as an answer, its caller must not be left waiting. */
  private void unreadable(byte[] bytes, IOException cause) {
    Optional<RequestTable.Entry> waiting = Envelope.answeredId(bytes).flatMap(requests::answered);
    if (waiting.isEmpty()) {
      noise(bytes);
      return;
    }
    connection.heard();
    waiting
        .get()
        .outcome
        .complete(
            new Outcome.Unknown(
                connection.failure(
                    "the server's answer is not readable JSON: " + Json.reason(cause))));
  }

  private static String asLine(ObjectNode logged) {
    JsonNode data = logged.path("data");
    return logged.path("level").asText()
        + (logged.has("logger") ? " " + logged.path("logger").asText() : "")
        + ": "
        + (data.isTextual() ? data.asText() : new String(Json.bytes(data), UTF_8));
  }

  private void noise(byte[] bytes) {
    connection.note(new String(bytes, 0, Math.min(bytes.length, KEPT_NOISE_BYTES), UTF_8));
  }
}
