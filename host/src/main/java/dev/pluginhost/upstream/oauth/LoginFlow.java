package dev.pluginhost.upstream.oauth;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.platform.Text;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;

/** Logs the user in to one server, by the authorization code flow with PKCE. */
final class LoginFlow {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** The person who logs in. */
  @FunctionalInterface
  interface User {
    /**
     * Sends them to {@code url}, and does not block.
     *
     * @param pasted takes the address that their browser ended at, and tells whether it was right
     */
    void visit(URI url, Predicate<String> pasted);
  }

  private final AuthHttp http;
  private final Logins logins;
  private final Endpoint.Remote server;
  private final OAuthSettings settings;

  /** The query with which the browser comes back. */
  private final CompletableFuture<String> response = new CompletableFuture<>();

  LoginFlow(AuthHttp http, Logins logins, Endpoint.Remote server) {
    this.http = http;
    this.logins = logins;
    this.server = server;
    this.settings = OAuthSettings.of(server);
  }

  /** An earlier login stays as it is until the new one is whole. */
  Login run(User user) throws IOException {
    if (!Authorizer.usesOAuth(server)) {
      throw new IOException(
          "the entry takes no login: it has \"oauth\": false, credentials of its own, or no http URL");
    }
    Optional<Login> earlier = logins.login(server.url());
    Discovery discovery = new Discovery(http, server);
    Challenge challenge = logins.demand(server.url()).map(Demand::challenge).orElse(Challenge.NONE);
    if (challenge.scopes().isEmpty()) {
      challenge = challenge.and(discovery.probe());
    }
    Authority authority = discovery.discover(challenge);
    checkIssuerOfGivenClient(earlier, authority);
    List<String> scopes = scopes(challenge, authority, earlier);
    Optional<Client> given = Registration.given(settings, authority);
    try (Callback callback = Callback.open(settings, given.isPresent())) {
      Client client =
          given.isPresent()
              ? given.get()
              : Registration.dynamic(http, authority, callback.url(), scopes);
      Authorization authorization = new Authorization(authority, callback.url());
      String query = await(user, authorization.url(client, scopes), authorization, callback);
      Login asked =
          new Login(
              authority.issuer(),
              authority.tokenEndpoint(),
              authority.resource(),
              client,
              scopes,
              Optional.empty());
      return save(
          new TokenEndpoint(http, Instant::now)
              .redeem(asked, client.spellingsFor(authority), authorization.grant(query)),
          challenge);
    }
  }

  /** Makes {@link #run} fail, unless the browser has come back already. */
  void abandon(String reason) {
    response.completeExceptionally(new IOException(reason));
  }

  private Login save(Login login, Challenge met) throws IOException {
    return logins.exclusively(
        server.url(),
        () -> {
          logins.save(server.url(), login);
          logins.settleDemand(server, met);
          return login;
        });
  }

  /** A server that names a new authorization server must not get the client's secret sent there. */
  private void checkIssuerOfGivenClient(Optional<Login> earlier, Authority authority)
      throws IOException {
    if (earlier.isPresent()
        && settings.clientId().equals(Optional.of(earlier.get().client().id()))
        && !earlier.get().issuer().equals(authority.issuer())) {
      throw new IOException(
          "\"oauth.client_id\" belongs to %s, and the server now names %s; if it is valid there, run %s first"
              .formatted(
                  earlier.get().issuer(),
                  authority.issuer(),
                  Authorizer.command("logout", server)));
    }
  }

  /** Scopes add up from login to login, or each step up would lose the one before. */
  private List<String> scopes(Challenge challenge, Authority authority, Optional<Login> earlier) {
    List<String> held =
        earlier
            .filter(login -> login.issuer().equals(authority.issuer()))
            .map(Login::scopes)
            .orElse(List.of());
    if (!settings.scopes().isEmpty()) {
      return challenge.insufficientScope()
          ? Scopes.union(settings.scopes(), Scopes.union(held, challenge.scopes()))
          : settings.scopes();
    }
    List<String> scopes =
        Scopes.union(
            held, challenge.scopes().isEmpty() ? authority.resourceScopes() : challenge.scopes());
    // Alone, it would take the place of the server's default scopes.
    return !scopes.isEmpty() && authority.offersScope(Authorization.OFFLINE_ACCESS)
        ? Scopes.union(scopes, List.of(Authorization.OFFLINE_ACCESS))
        : scopes;
  }

  private String await(User user, URI url, Authorization authorization, Callback callback)
      throws IOException {
    callback.listen(authorization::isAnsweredBy, response::complete);
    user.visit(
        url,
        pasted -> {
          String query = pasted.strip().replaceFirst("^[^?]*+\\?", "").replaceFirst("#.*", "");
          return authorization.isAnsweredBy(query) && response.complete(query);
        });
    try {
      return response.orTimeout(PATIENCE.toSeconds(), SECONDS).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException abandoned
          ? abandoned
          : new IOException("the browser did not come back within " + Text.of(PATIENCE), e);
    }
  }
}
