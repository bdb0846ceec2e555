package dev.pluginhost.upstream.oauth;

import com.nimbusds.oauth2.sdk.GrantType;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.client.ClientRegistrationRequest;
import com.nimbusds.openid.connect.sdk.rp.ApplicationType;
import com.nimbusds.openid.connect.sdk.rp.OIDCClientMetadata;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Urls;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The three ways to a client id, in the order that MCP prefers them. */
final class Registration {
  private Registration() {}

  /** The client that the user has registered, or has described in a metadata document. */
  static Optional<Client> given(OAuthSettings settings, Authority authority) {
    Optional<String> secret = settings.clientSecret();
    String method =
        secret.isEmpty()
            ? Client.NONE
            : authority.firstMethodOf(Client.BASIC, Client.POST, Client.NONE);
    return settings
        .clientId()
        .map(id -> new Client(id, secret, method))
        .or(
            () ->
                settings
                    .clientMetadataUrl()
                    .filter(url -> authority.acceptsMetadataDocuments())
                    .map(url -> new Client(url, Optional.empty(), Client.NONE)));
  }

  /**
   * Registers a client by RFC 7591. Each login has a new one: that a server has forgotten the last
   * would show only in the browser, where the host cannot see it.
   */
  static Client dynamic(AuthHttp http, Authority authority, URI redirect, List<String> scopes)
      throws IOException {
    String remedy =
        "; register a client with the redirect URI %s and set \"oauth.client_id\""
            .formatted(Callback.USUAL_URL);
    URI endpoint =
        authority
            .registrationEndpoint()
            .orElseThrow(
                () -> new IOException(authority.issuer() + " registers no clients" + remedy));
    OIDCClientMetadata metadata = new OIDCClientMetadata();
    metadata.setName(HostIdentity.NAME);
    metadata.setApplicationType(
        Urls.isLoopback(redirect) ? ApplicationType.NATIVE : ApplicationType.WEB);
    metadata.setRedirectionURI(redirect);
    metadata.setResponseTypes(Set.of(ResponseType.CODE));
    metadata.setGrantTypes(Set.of(GrantType.AUTHORIZATION_CODE, GrantType.REFRESH_TOKEN));
    // Servers on MCP's Python SDK offer Basic too, but look for the client's id in the body alone.
    String asked = authority.firstMethodOf(Client.NONE, Client.POST, Client.BASIC);
    metadata.setTokenEndpointAuthMethod(ClientAuthenticationMethod.parse(asked));
    if (!scopes.isEmpty()) {
      metadata.setScope(Scope.parse(scopes));
    }
    AuthHttp.Reply reply =
        http.post(new ClientRegistrationRequest(endpoint, metadata, null).toHTTPRequest());
    Optional<String> id = Fields.text(reply.json(), "client_id").filter(any -> reply.isSuccess());
    if (id.isEmpty()) {
      throw new IOException("no client was registered: " + reply.describe() + remedy);
    }
    Optional<String> secret = Fields.text(reply.json(), "client_secret");
    String method =
        Fields.text(reply.json(), "token_endpoint_auth_method")
            .orElse(
                asked.equals(Client.NONE)
                    ? authority.firstMethodOf(Client.BASIC, Client.POST, Client.NONE)
                    : asked);
    if (!Set.of(Client.NONE, Client.BASIC, Client.POST).contains(method)) {
      throw new IOException("the client authentication method " + method + " is not supported");
    }
    return new Client(id.get(), secret, method);
  }
}
