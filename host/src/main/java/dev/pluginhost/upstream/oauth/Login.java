package dev.pluginhost.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The user's login to one server, with all that is needed to renew it.
 *
 * @param resource the identifier that the tokens were issued for
 * @param scopes what was asked for, which the next login asks for again
 * @param tokens absent once the authorization server has ended the login
 */
record Login(
    String issuer,
    URI tokenEndpoint,
    URI resource,
    Client client,
    List<String> scopes,
    Optional<Tokens> tokens) {

  Login with(Optional<Tokens> other) {
    return new Login(issuer, tokenEndpoint, resource, client, scopes, other);
  }

  Login by(Client other) {
    return new Login(issuer, tokenEndpoint, resource, other, scopes, tokens);
  }

  ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("issuer", issuer)
            .put("tokenEndpoint", tokenEndpoint.toString())
            .put("resource", resource.toString())
            .put("scope", Scopes.join(scopes))
            .put("clientId", client.id())
            .put("clientSecret", client.secret().orElse(null))
            .put("clientMethod", client.method());
    tokens.ifPresent(
        issued ->
            json.put("accessToken", issued.access())
                .put("refreshToken", issued.refresh().orElse(null))
                .put("renewAt", issued.renewAt().map(Instant::toEpochMilli).orElse(null)));
    return json;
  }

  /** Throws {@link IllegalArgumentException} if a part is missing. */
  static Login fromJson(JsonNode json) {
    Optional<Instant> renewAt =
        Optional.of(json.path("renewAt"))
            .filter(JsonNode::isNumber)
            .map(millis -> Instant.ofEpochMilli(millis.longValue()));
    return new Login(
        Fields.required(json, "issuer"),
        Fields.url(json, "tokenEndpoint"),
        Fields.url(json, "resource"),
        new Client(
            Fields.required(json, "clientId"),
            Fields.text(json, "clientSecret"),
            Fields.required(json, "clientMethod")),
        Scopes.split(json.path("scope").asText()),
        Fields.text(json, "accessToken")
            .map(access -> new Tokens(access, Fields.text(json, "refreshToken"), renewAt)));
  }
}
