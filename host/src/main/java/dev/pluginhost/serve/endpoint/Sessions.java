package dev.pluginhost.serve.endpoint;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.serve.http.AccessToken;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * HTTP sessions. An id is signed and says all that the host must know of its agent, so it outlives
 * a restart and works on any host with the same token. What is kept in memory is only a cache.
 */
final class Sessions {
  private static final String FORMAT = "1";
  private static final int MAX_REMEMBERED = 10_000;

  /** The capabilities that an id carries, each as one letter. */
  private static final Map<Character, String> FLAGS =
      ImmutableMap.of(
          'e',
          "/elicitation",
          'f',
          "/elicitation/form",
          'u',
          "/elicitation/url",
          's',
          "/sampling",
          't',
          "/sampling/tools",
          'r',
          "/roots");

  /**
   * {@code owner} names the token that a session was made with; with any other it does not exist.
   */
  private record Key(String owner, String id) {}

  private final AccessToken token;

  /** A session that an open request or stream still refers to is found here, however old. */
  private final Cache<Key, AgentSession> inUse = CacheBuilder.newBuilder().weakValues().build();

  private final Cache<Key, AgentSession> recent =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  private final Cache<Key, Boolean> ended =
      CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

  Sessions(AccessToken token) {
    this.token = token;
  }

  /** Returns the id of a new session. */
  String create(String owner, JsonNode capabilities) {
    String flags =
        FLAGS.entrySet().stream()
            .filter(flag -> capabilities.at(flag.getValue()).isObject())
            .map(flag -> flag.getKey().toString())
            .collect(joining());
    String name = UUID.randomUUID().toString();
    String id = idOf(owner, name, flags);
    remember(new Key(owner, id), new AgentSession(name, capabilitiesOf(flags), false));
    return id;
  }

  Optional<AgentSession> find(String owner, String id) {
    Key key = new Key(owner, id);
    AgentSession known = recent.getIfPresent(key);
    if (known != null) {
      return Optional.of(known);
    }
    List<String> parts = Splitter.on('.').limit(5).splitToList(id);
    if (parts.size() != 4
        || ended.getIfPresent(key) != null
        || !AccessToken.same(id, idOf(owner, parts.get(1), parts.get(2)))) {
      return Optional.empty();
    }
    return Optional.of(
        remember(key, new AgentSession(parts.get(1), capabilitiesOf(parts.get(2)), true)));
  }

  void end(String owner, String id) {
    ended.put(new Key(owner, id), true);
    recent.invalidate(new Key(owner, id));
  }

  private String idOf(String owner, String name, String flags) {
    String claims = String.join(".", FORMAT, name, flags);
    return claims + "." + token.sign("session", claims + "." + owner);
  }

  private static ObjectNode capabilitiesOf(String flags) {
    ObjectNode capabilities = Json.object();
    Maps.filterKeys(FLAGS, flag -> flags.indexOf(flag) >= 0)
        .values()
        .forEach(capabilities::withObject);
    return capabilities;
  }

  private AgentSession remember(Key key, AgentSession candidate) {
    AgentSession session = inUse.asMap().computeIfAbsent(key, absent -> candidate);
    recent.put(key, session);
    return session;
  }
}
