package dev.pluginhost.upstream.oauth;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The host as one authorization server knows it.
 *
 * @param method how it proves that at the token endpoint, by the names of RFC 7591
 */
record Client(String id, Optional<String> secret, String method) {
  static final String NONE = "none";
  static final String BASIC = "client_secret_basic";
  static final String POST = "client_secret_post";

  /** Basic, with the id in the body too. MCP's Python SDK needs that, and others refuse it. */
  static final String BASIC_WITH_ID = "client_secret_basic+client_id";

  /** The same client with each way to prove itself that the server may want, its own first. */
  List<Client> spellingsFor(Authority authority) {
    if (secret.isEmpty() || method.equals(NONE)) {
      return List.of(this);
    }
    return Stream.of(method, POST, BASIC_WITH_ID)
        .filter(way -> way.equals(method) || authority.mayTake(way.equals(POST) ? POST : BASIC))
        .distinct()
        .map(way -> new Client(id, secret, way))
        .toList();
  }

  /** A secret that the user has changed in the config counts without a new login. */
  Client updatedFrom(OAuthSettings settings) {
    return settings.clientId().equals(Optional.of(id))
        ? new Client(id, settings.clientSecret().or(() -> secret), method)
        : this;
  }

  /** Leaves the secret out. */
  @Override
  public String toString() {
    return "Client[" + id + "]";
  }
}
