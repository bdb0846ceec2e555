package dev.pluginhost.upstream.supervisor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.upstream.connection.Wishes;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** One agent's standing wish to hear from a server. It outlasts connections. */
public final class Interest {
  final String sessionId;
  final Optional<String> resource;
  final Optional<LogLevel> logLevel;
  private final BiConsumer<String, ObjectNode> sink;

  private Interest(
      String sessionId,
      Optional<String> resource,
      Optional<LogLevel> logLevel,
      BiConsumer<String, ObjectNode> sink) {
    this.sessionId = sessionId;
    this.resource = resource;
    this.logLevel = logLevel;
    this.sink = sink;
  }

  /** The sink takes a notification's method and params, and must not block. */
  public static Interest inResource(
      String sessionId, String uri, BiConsumer<String, ObjectNode> sink) {
    return new Interest(sessionId, Optional.of(uri), Optional.empty(), sink);
  }

  public static Interest inLogs(
      String sessionId, LogLevel level, BiConsumer<String, ObjectNode> sink) {
    return new Interest(sessionId, Optional.empty(), Optional.of(level), sink);
  }

  static Wishes sum(Collection<Interest> interests) {
    return new Wishes(
        interests.stream()
            .flatMap(interest -> interest.resource.stream())
            .collect(Collectors.toUnmodifiableSet()),
        interests.stream()
            .flatMap(interest -> interest.logLevel.stream())
            .min(Comparator.naturalOrder()));
  }

  void offer(String method, ObjectNode params) {
    boolean wanted =
        method.equals(LogLevel.NOTIFICATION)
            ? logLevel.filter(level -> level.admits(params)).isPresent()
            : resource.filter(uri -> covers(uri, params.path("uri").asText())).isPresent();
    if (wanted) {
      sink.accept(method, params);
    }
  }

  /** An update may name a part of the resource that was subscribed to. */
  private static boolean covers(String subscribed, String updated) {
    return updated.startsWith(subscribed)
        && (updated.length() == subscribed.length()
            || subscribed.endsWith("/")
            || "/?#".indexOf(updated.charAt(subscribed.length())) >= 0);
  }
}
