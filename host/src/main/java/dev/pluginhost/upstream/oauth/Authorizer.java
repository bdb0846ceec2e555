package dev.pluginhost.upstream.oauth;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.upstream.network.WebClients;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpHeader;
import org.slf4j.Logger;

/** Gives requests their access tokens, and renews each once however many requests race. */
public final class Authorizer implements AutoCloseable {
  private static final Logger log = MaskedLogger.of(Authorizer.class);

  /**
   * How long a token that was turned away when new is not renewed: the next would fare no better.
   */
  private static final Duration RENEWAL_PAUSE = Duration.ofMinutes(5);

  private final Logins logins;
  private final WebClients web;
  private final Scheduler scheduler;
  private final Executor executor;
  private final Secrets secrets;

  /** By the token that is being replaced. */
  private final Map<String, CompletableFuture<Optional<String>>> renewals =
      new ConcurrentHashMap<>();

  /** When each token was found to be of no use, on the scheduler's clock. */
  private final Cache<String, Duration> futile = CacheBuilder.newBuilder().maximumSize(256).build();

  @Inject
  public Authorizer(
      Logins logins,
      WebClients web,
      Scheduler scheduler,
      Executor executor,
      Secrets secrets,
      Lifecycle lifecycle) {
    this.logins = logins;
    this.web = web;
    this.scheduler = scheduler;
    this.executor = executor;
    this.secrets = secrets;
    lifecycle.onClose(this);
  }

  /** An entry that brings its own {@code Authorization} is left alone. */
  public static boolean usesOAuth(Endpoint.Remote server) {
    return server.oauth().isPresent()
        && Urls.isWeb(server.url())
        && Urls.basicCredentials(server.url()).isEmpty()
        && server.headers().keySet().stream().noneMatch(HttpHeader.AUTHORIZATION::is);
  }

  /** The stored access token, however old. */
  public Optional<String> storedToken(Endpoint.Remote server) {
    return stored(server).map(Tokens::access);
  }

  /**
   * The access token to send, if there is a login. Fails with an {@link IOException} if it is due
   * and cannot be renewed just now.
   */
  public CompletableFuture<Optional<String>> token(Endpoint.Remote server) {
    Optional<Tokens> tokens = stored(server);
    return tokens.isPresent() && tokens.get().isDue(scheduler.now())
        ? renew(server, tokens.get().access())
        : completedFuture(tokens.map(Tokens::access));
  }

  /** A token other than the one that the server has just refused, if one can be had. */
  public CompletableFuture<Optional<String>> replace(
      Endpoint.Remote server, Optional<String> refused) {
    Optional<String> stored = storedToken(server);
    if (stored.isEmpty() || !stored.equals(refused)) {
      return token(server);
    }
    Duration since = futile.getIfPresent(stored.get());
    return since != null && scheduler.elapsed().minus(since).compareTo(RENEWAL_PAUSE) < 0
        ? completedFuture(Optional.empty())
        : renew(server, stored.get());
  }

  /** Reports that the server refused even the token that {@link #replace} gave. */
  public void refusedAgain(String token) {
    futile.put(token, scheduler.elapsed());
  }

  /** Leaves word of a refusal for {@code mcp auth}, and says what the user has to do. */
  public String advise(Endpoint.Remote server, Challenge challenge) {
    if (!usesOAuth(server)) {
      return "the user must put valid credentials in the entry's \"headers\"";
    }
    try {
      logins.addDemand(server, challenge);
    } catch (IOException e) {
      log.warn("The call for a login to \"{}\" was not saved: {}", server.name(), Text.of(e));
    }
    String advice =
        challenge.insufficientScope()
            ? "the login lacks a scope, and the user must grant it by running "
            : "the user must log in by running ";
    try {
      logins.login(server.url());
    } catch (IOException damaged) {
      advice = Text.of(damaged) + ", so the user must run " + command("logout", server) + " and ";
    }
    return advice + command("auth", server);
  }

  /** A server that rotates refresh tokens has spent the old one, so the new one must be saved. */
  @Override
  public void close() {
    CompletableFuture.allOf(renewals.values().toArray(CompletableFuture<?>[]::new))
        .exceptionally(failure -> null)
        .completeOnTimeout(null, 3, SECONDS)
        .join();
  }

  /** The model may run what it is told, so a name that no shell takes literally is left out. */
  static String command(String verb, Endpoint.Remote server) {
    String name = server.name();
    String word =
        name.matches("\\w[\\w.-]*")
            ? name
            : name.matches("[\\p{L}\\p{N}_@][\\p{L}\\p{N}_@ ./:+-]*") ? '"' + name + '"' : "SERVER";
    return "`" + HostIdentity.NAME + " mcp " + verb + " " + word + "`";
  }

  private Optional<Tokens> stored(Endpoint.Remote server) {
    if (!usesOAuth(server)) {
      return Optional.empty();
    }
    try {
      return logins.login(server.url()).map(this::masked).flatMap(Login::tokens);
    } catch (IOException toldIfTheServerRefuses) {
      return Optional.empty();
    }
  }

  private Login masked(Login login) {
    login.client().secret().ifPresent(secrets::add);
    login.tokens().map(Tokens::access).ifPresent(secrets::addPassing);
    login.tokens().flatMap(Tokens::refresh).ifPresent(secrets::addPassing);
    return login;
  }

  private CompletableFuture<Optional<String>> renew(Endpoint.Remote server, String stale) {
    String key = Logins.key(server.url()) + stale;
    CompletableFuture<Optional<String>> own = new CompletableFuture<>();
    CompletableFuture<Optional<String>> underWay = renewals.putIfAbsent(key, own);
    if (underWay == null) {
      Futures.whenDone(own, () -> renewals.remove(key));
      executor.execute(
          () -> {
            try {
              own.complete(logins.exclusively(server.url(), () -> renewAlone(server, stale)));
            } catch (IOException | RuntimeException e) {
              own.completeExceptionally(e);
            }
          });
    }
    // A request that is cancelled must not take the others' renewal with it.
    return requireNonNullElse(underWay, own).copy();
  }

  private Optional<String> renewAlone(Endpoint.Remote server, String stale) throws IOException {
    Optional<Login> login = logins.login(server.url()).map(this::masked);
    Optional<Tokens> tokens = login.flatMap(Login::tokens);
    if (tokens.isEmpty() || !tokens.get().access().equals(stale)) {
      // Whoever held the lock before has settled it.
      return tokens.map(Tokens::access);
    }
    if (tokens.get().refresh().isEmpty()) {
      return Optional.empty();
    }
    Optional<Tokens> renewed;
    try {
      renewed =
          Optional.of(
              new TokenEndpoint(new AuthHttp(web.of(server)), scheduler::now)
                  .refresh(login.get(), OAuthSettings.of(server), tokens.get().refresh().get()));
    } catch (GrantRefusedException e) {
      // The login stays, in case this passes. Going on without it brings the advice to log in.
      if (futile.asMap().put(stale, scheduler.elapsed()) == null) {
        log.warn(
            "The login to \"{}\" was not renewed: {}", server.name(), secrets.mask(Text.of(e)));
      }
      return Optional.empty();
    } catch (LoginEndedException e) {
      log.warn("The login to \"{}\" has ended: {}", server.name(), secrets.mask(Text.of(e)));
      renewed = Optional.empty();
    }
    logins.saveRenewed(server.url(), masked(login.get().with(renewed)));
    return renewed.map(Tokens::access);
  }
}
