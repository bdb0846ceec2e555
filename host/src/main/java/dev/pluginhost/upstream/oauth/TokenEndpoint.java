package dev.pluginhost.upstream.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** Trades a code or a refresh token for tokens. */
final class TokenEndpoint {
  private static final Duration RENEW_AHEAD = Duration.ofSeconds(30);
  private static final Duration LONGEST_LIFE = Duration.ofDays(3650);
  private static final Pattern HEADER_SAFE = Pattern.compile("[!-~]++");

  /** Any other failure, from a gateway or for a reason that may pass, leaves a login as it is. */
  private static final Set<String> FINAL_ERRORS =
      Set.of("invalid_grant", "invalid_client", "unauthorized_client");

  /** Older servers on MCP's Python SDK call a missing {@code client_id} an invalid request. */
  private static final Set<String> CLIENT_ERRORS =
      Set.of("invalid_client", "unauthorized_client", "invalid_request");

  private static final Set<String> PASSING_ERRORS =
      Set.of("temporarily_unavailable", "server_error", "slow_down");
  private static final Set<Integer> REFUSING_STATUSES =
      Set.of(
          HttpStatus.OK_200,
          HttpStatus.BAD_REQUEST_400,
          HttpStatus.UNAUTHORIZED_401,
          HttpStatus.FORBIDDEN_403);

  private final AuthHttp http;
  private final Supplier<Instant> clock;

  TokenEndpoint(AuthHttp http, Supplier<Instant> clock) {
    this.http = http;
    this.clock = clock;
  }

  /** A server that does not rotate refresh tokens sends none, and the old one stays good. */
  Tokens refresh(Login login, OAuthSettings settings, String refreshToken) throws IOException {
    Instant asked = clock.get();
    AuthorizationGrant grant = new RefreshTokenGrant(new RefreshToken(refreshToken));
    Tokens issued = tokensIn(post(login, login.client().updatedFrom(settings), grant), asked);
    return new Tokens(
        issued.access(), issued.refresh().or(() -> Optional.of(refreshToken)), issued.renewAt());
  }

  /**
   * Trades a code. The metadata does not say which way of proof a client was registered with, so
   * each of {@code spellings} is tried while the server rejects the client. The login keeps the one
   * that it took.
   */
  Login redeem(Login login, List<Client> spellings, AuthorizationGrant code) throws IOException {
    Instant asked = clock.get();
    AuthHttp.Reply first = null;
    for (Client client : spellings) {
      AuthHttp.Reply reply = post(login, client, code);
      if (!rejectsClient(reply)) {
        return login.by(client).with(Optional.of(tokensIn(reply, asked)));
      }
      first = requireNonNullElse(first, reply);
    }
    throw failureIn(requireNonNull(first));
  }

  private AuthHttp.Reply post(Login login, Client client, AuthorizationGrant grant)
      throws IOException {
    HTTPRequest request =
        builder(login.tokenEndpoint(), client, grant)
            .resource(login.resource())
            .build()
            .toHTTPRequest();
    if (client.method().equals(Client.BASIC_WITH_ID)) {
      request.setBody(request.getBody() + "&client_id=" + URLEncoder.encode(client.id(), UTF_8));
    }
    return http.post(request);
  }

  private static boolean rejectsClient(AuthHttp.Reply reply) {
    return reply.status() == HttpStatus.UNAUTHORIZED_401
        || CLIENT_ERRORS.contains(reply.json().path("error").asText());
  }

  private static Tokens tokensIn(AuthHttp.Reply reply, Instant asked) throws IOException {
    // Some servers send an error with status 200.
    if (reply.isSuccess() && !reply.json().hasNonNull("error")) {
      return parse(reply, asked);
    }
    throw failureIn(reply);
  }

  private static IOException failureIn(AuthHttp.Reply reply) {
    String error = reply.json().path("error").asText();
    if (!HttpStatus.isServerError(reply.status()) && FINAL_ERRORS.contains(error)) {
      return new LoginEndedException(reply.describe());
    }
    // A body that is no JSON comes from a gateway.
    return REFUSING_STATUSES.contains(reply.status())
            && !reply.json().isEmpty()
            && !PASSING_ERRORS.contains(error)
        ? new GrantRefusedException(reply.describe())
        : new IOException(reply.describe());
  }

  private static TokenRequest.Builder builder(URI url, Client client, AuthorizationGrant grant) {
    ClientID id = new ClientID(client.id());
    if (client.secret().isEmpty() || client.method().equals(Client.NONE)) {
      return new TokenRequest.Builder(url, id, grant);
    }
    Secret secret = new Secret(client.secret().get());
    return new TokenRequest.Builder(
        url,
        client.method().equals(Client.POST)
            ? new ClientSecretPost(id, secret)
            : new ClientSecretBasic(id, secret),
        grant);
  }

  private static Tokens parse(AuthHttp.Reply reply, Instant asked) throws IOException {
    // Servers write null or "" for what they lack, and name the type as they please. MCP knows
    // only bearer tokens.
    ObjectNode json = reply.json().deepCopy().retain("access_token", "refresh_token", "expires_in");
    json.removeIf(value -> value.isNull() || value.asText().isBlank());
    json.put("token_type", "Bearer");
    AccessTokenResponse response;
    try {
      response = AccessTokenResponse.parse(JSONObjectUtils.parse(json.toString()));
    } catch (ParseException e) {
      throw new IOException(reply.describe() + ", but no usable token: " + Text.of(e), e);
    }
    AccessToken access = response.getTokens().getAccessToken();
    if (!HEADER_SAFE.matcher(access.getValue()).matches()) {
      throw new IOException(reply.describe() + ", with a token that no header can carry");
    }
    Duration life = Comparators.min(Duration.ofSeconds(access.getLifetime()), LONGEST_LIFE);
    return new Tokens(
        access.getValue(),
        Optional.ofNullable(response.getTokens().getRefreshToken()).map(RefreshToken::getValue),
        access.getLifetime() <= 0
            ? Optional.empty()
            : Optional.of(asked.plus(life).minus(Comparators.min(RENEW_AHEAD, life.dividedBy(2)))));
  }
}
