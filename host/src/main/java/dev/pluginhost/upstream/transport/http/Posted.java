package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import com.google.common.base.Utf8;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.Envelope;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A message on its way to a server, and what counts as its answer. */
final class Posted {
  static final String HANDSHAKE = "initialize";

  /** What a health check asks. */
  private static final Set<String> PROBES = Set.of("ping", "tools/list");

  /** What the host asks of every new session by itself, and a server may lack. */
  private static final Set<String> EXTRAS =
      Set.of(
          "prompts/list",
          "resources/list",
          "resources/templates/list",
          "resources/subscribe",
          "resources/unsubscribe",
          "logging/setLevel");

  private static final Set<String> OPENINGS =
      Set.of(HANDSHAKE, "server/discover", "subscriptions/listen");

  final byte[] bytes;

  /** Empty for a notification or a response. */
  final Optional<String> id;

  private final Supplier<String> method;

  Posted(byte[] bytes) {
    this.bytes = bytes;
    this.id = Envelope.requestId(bytes).map(Posted::key);
    this.method = Suppliers.memoize(() -> parse(bytes).path("method").asText());
  }

  /** The ids that a message or a batch answers. */
  static List<String> answeredBy(byte[] message) {
    return Envelope.answeredId(message)
        .map(id -> List.of(key(id)))
        .orElseGet(
            () ->
                responsesIn(message)
                    .filter(response -> response.hasNonNull("id"))
                    .map(response -> key(response.path("id")))
                    .toList());
  }

  /** The first JSON-RPC error in a message or a batch. */
  static Optional<JsonNode> errorIn(byte[] message) {
    return responsesIn(message)
        .filter(response -> response.hasNonNull("error"))
        .map(response -> response.path("error"))
        .findFirst();
  }

  String method() {
    return method.get();
  }

  boolean isProbe() {
    return PROBES.contains(method());
  }

  boolean isExtra() {
    return EXTRAS.contains(method());
  }

  /** Whether it is the host's own housekeeping, which does no harm if it runs twice. */
  boolean isHarmless() {
    return isProbe() || isExtra() || OPENINGS.contains(method());
  }

  boolean isAnsweredBy(byte[] message) {
    return id.isPresent() && answeredBy(message).contains(id.get());
  }

  /** Its answer in a response of any status, as the body or as an event in it. */
  Optional<byte[]> answerIn(Exchange.Completed response) {
    return isAnsweredBy(response.body())
        ? Optional.of(response.body())
        : EventStreamParser.dataIn(response.body()).stream().filter(this::isAnsweredBy).findFirst();
  }

  /** Some servers send a number back as a string, or as a decimal. */
  private static String key(JsonNode id) {
    return id.isNumber() ? Long.toString(id.longValue()) : id.asText();
  }

  private static Stream<JsonNode> responsesIn(byte[] message) {
    JsonNode parsed = parse(message);
    return (parsed.isArray() ? parsed.valueStream() : Stream.of(parsed))
        .filter(one -> one.has("result") || one.has("error"));
  }

  /** A stray byte must not hide whose answer it is. */
  private static JsonNode parse(byte[] message) {
    try {
      return Utf8.isWellFormed(message)
          ? Json.parse(message)
          : Json.parse(new String(message, UTF_8));
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }
}
