package dev.pluginhost.upstream.oauth;

import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.AuthorizationResponse;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.nimbusds.openid.connect.sdk.Prompt;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** One authorization request, and the checks on the response that the browser brings back. */
final class Authorization {
  static final String OFFLINE_ACCESS = "offline_access";

  private final Authority authority;
  private final URI redirect;
  private final State state = new State();
  private final CodeVerifier verifier = new CodeVerifier();

  Authorization(Authority authority, URI redirect) {
    this.authority = authority;
    this.redirect = redirect;
  }

  /** Where the user has to go. */
  URI url(Client client, List<String> scopes) {
    return new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
        .endpointURI(authority.authorizationEndpoint())
        .redirectionURI(redirect)
        .state(state)
        .codeChallenge(verifier, CodeChallengeMethod.S256)
        .resource(authority.resource())
        .scope(scopes.isEmpty() ? null : Scope.parse(scopes))
        // OpenID Connect ignores that scope without it.
        .prompt(scopes.contains(OFFLINE_ACCESS) ? new Prompt(Prompt.Type.CONSENT) : null)
        .build()
        .toURI();
  }

  /** Any page in the browser can call the loopback port, but only this login knows its state. */
  boolean isAnsweredBy(String query) {
    try {
      return List.of(state.getValue()).equals(URLUtils.parseParameters(query).get("state"));
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  /** The grant in a query that {@link #isAnsweredBy} has accepted. */
  AuthorizationCodeGrant grant(String query) throws IOException {
    Map<String, List<String>> parameters = URLUtils.parseParameters(query);
    // First, since not even the error of another issuer may be shown (RFC 9207).
    List<String> issuer = parameters.get("iss");
    if (issuer == null
        ? authority.namesItselfInResponses()
        : !issuer.equals(List.of(authority.issuer()))) {
      throw new IOException("the response does not name " + authority.issuer() + " as its issuer");
    }
    AuthorizationResponse response;
    try {
      response = AuthorizationResponse.parse(redirect, parameters);
    } catch (ParseException e) {
      throw new IOException("the response is malformed: " + Text.of(e), e);
    }
    if (!response.indicatesSuccess()) {
      ErrorObject error = response.toErrorResponse().getErrorObject();
      throw new IOException(
          "the authorization server answered "
              + error.getCode()
              + (error.getDescription() == null ? "" : " (" + error.getDescription() + ")"));
    }
    if (response.toSuccessResponse().getAuthorizationCode() == null) {
      throw new IOException("the response has no code");
    }
    return new AuthorizationCodeGrant(
        response.toSuccessResponse().getAuthorizationCode(), redirect, verifier);
  }
}
