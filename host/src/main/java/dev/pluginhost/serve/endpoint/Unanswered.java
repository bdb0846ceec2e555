package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What an agent gets in place of an answer that it cannot have. */
public final class Unanswered {
  private Unanswered() {}

  /** For a request or a batch that never left, for this reason. */
  public static JsonNode notRun(JsonNode message, String reason) {
    return responseTo(message, Undelivered.NOT_RUN, reason + ". The request did not run.");
  }

  /** For a request or a batch that was cut off, for this reason. */
  public static JsonNode mayHaveRun(JsonNode message, String reason) {
    return responseTo(
        message,
        Undelivered.MAY_HAVE_RUN,
        reason + ". The request may have run; check before repeating it.");
  }

  /** A protocol error that has a code of its own, and the marker too. */
  public static Reply.Fault fault(Undelivered how, int code, String text) {
    return new Reply.Fault(((Reply.Fault) how.reply(false, text)).error().put("code", code));
  }

  /** The parts of a message or a batch that expect an answer. */
  public static List<JsonNode> requestsIn(JsonNode message) {
    return (message.isArray() ? message.valueStream() : Stream.of(message))
        .filter(part -> part.has("method") && part.has("id"))
        .toList();
  }

  /** One response, or a batch of them, as the message is. */
  public static JsonNode responseTo(JsonNode message, Function<JsonNode, Reply> reply) {
    return message.isArray()
        ? Json.array().addAll(Lists.transform(requestsIn(message), part -> responseTo(part, reply)))
        : reply.apply(message).toResponse(message.path("id"));
  }

  private static JsonNode responseTo(JsonNode message, Undelivered how, String text) {
    return responseTo(
        message,
        request -> {
          String method = request.path("method").asText();
          Reply reply = how.reply(method.equals("tools/call"), text);
          return ModernMethods.isModern(request)
              ? ModernMethods.inModernShape(method, JsonRpc.params(request), reply)
              : reply;
        });
  }
}
