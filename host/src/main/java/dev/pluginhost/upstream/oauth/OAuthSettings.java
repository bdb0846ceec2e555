package dev.pluginhost.upstream.oauth;

import dev.pluginhost.api.transport.Endpoint;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An entry's {@code oauth} settings, as the config reader has checked them. */
record OAuthSettings(Map<String, String> values) {
  static OAuthSettings of(Endpoint.Remote server) {
    return new OAuthSettings(server.oauth().orElse(Map.of()));
  }

  Optional<String> clientId() {
    return get("client_id");
  }

  Optional<String> clientSecret() {
    return get("client_secret");
  }

  /** Where the user has published a Client ID Metadata Document. */
  Optional<String> clientMetadataUrl() {
    return get("client_metadata_url");
  }

  List<String> scopes() {
    return Scopes.split(get("scope").orElse(""));
  }

  Optional<Integer> callbackPort() {
    return get("callback_port").map(Integer::valueOf);
  }

  Optional<URI> redirectUri() {
    return get("redirect_uri").map(URI::create);
  }

  Optional<URI> authServerMetadataUrl() {
    return get("auth_server_metadata_url").map(URI::create);
  }

  /** Leaves the secret out. */
  @Override
  public String toString() {
    return "OAuthSettings" + values.keySet();
  }

  private Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }
}
