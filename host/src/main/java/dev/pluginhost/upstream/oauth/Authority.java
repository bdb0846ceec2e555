package dev.pluginhost.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What discovery has found out about logging in to one server.
 *
 * @param resource the server's identifier, exactly as it publishes it
 * @param resourceScopes what the server says it needs
 * @param metadata the authorization server's document of RFC 8414
 */
record Authority(
    URI resource,
    List<String> resourceScopes,
    String issuer,
    URI authorizationEndpoint,
    URI tokenEndpoint,
    Optional<URI> registrationEndpoint,
    JsonNode metadata) {

  boolean acceptsMetadataDocuments() {
    return metadata.path("client_id_metadata_document_supported").asBoolean();
  }

  /** Whether it promises the {@code iss} parameter of RFC 9207. */
  boolean namesItselfInResponses() {
    return metadata.path("authorization_response_iss_parameter_supported").asBoolean();
  }

  boolean offersScope(String scope) {
    return Fields.texts(metadata, "scopes_supported").contains(scope);
  }

  /** Whether it lists this way for a client to prove itself, or lists none. */
  boolean mayTake(String method) {
    List<String> offered = Fields.texts(metadata, "token_endpoint_auth_methods_supported");
    return offered.isEmpty() || offered.contains(method);
  }

  /**
   * The first of the ways for a client to prove itself that the server takes, or else the first.
   */
  String firstMethodOf(String... preferred) {
    List<String> offered = Fields.texts(metadata, "token_endpoint_auth_methods_supported");
    return Stream.of(preferred).filter(offered::contains).findFirst().orElse(preferred[0]);
  }
}
