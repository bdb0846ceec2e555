package dev.pluginhost.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A server's call for a login, which a host leaves for {@code mcp auth}. That command can then ask
 * for the right scopes, and find a server that is in no config file.
 *
 * @param server the entry, without its headers
 */
record Demand(Endpoint.Remote server, Challenge challenge) {
  ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("name", server.name())
            .put("url", server.url().toString())
            .put("directory", server.directory().toString())
            .put("resourceMetadata", challenge.resourceMetadata().orElse(null))
            .put("scope", Scopes.join(challenge.scopes()))
            .put("insufficientScope", challenge.insufficientScope());
    OAuthSettings.of(server).values().forEach(json.putObject("oauth")::put);
    return json;
  }

  /** Throws {@link IllegalArgumentException} if a part is missing. */
  static Demand fromJson(JsonNode json) {
    Map<String, String> oauth = new HashMap<>();
    json.path("oauth").forEachEntry((key, value) -> oauth.put(key, value.asText()));
    return new Demand(
        new Endpoint.Remote(
            Fields.url(json, "url"),
            Map.of(),
            Path.of(json.path("directory").asText()),
            json.path("name").asText(),
            Optional.of(oauth),
            Map.of()),
        new Challenge(
            Fields.text(json, "resourceMetadata"),
            Scopes.split(json.path("scope").asText()),
            json.path("insufficientScope").asBoolean()));
  }
}
