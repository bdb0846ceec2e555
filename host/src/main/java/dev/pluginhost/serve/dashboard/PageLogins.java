package dev.pluginhost.serve.dashboard;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.Launch;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.upstream.oauth.HostLogins;
import dev.pluginhost.upstream.oauth.PendingLogin;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpStatus;

/** The log-in button: an OAuth login that the host makes, and the page follows. */
final class PageLogins {
  private final HostLogins logins;
  private final Scheduler scheduler;
  private final Map<ManagedServer, PendingLogin> pending = new ConcurrentHashMap<>();

  PageLogins(HostLogins logins, Scheduler scheduler) {
    this.logins = logins;
    this.scheduler = scheduler;
  }

  /** Streams the address to log in at, and then how it ended. */
  CompletableFuture<?> begin(HttpCall call, Scope scope) {
    ManagedServer server = scope.serverIn(call);
    if (!(server.snapshot().launch().map(Launch::endpoint).orElse(null)
        instanceof Endpoint.Remote remote)) {
      throw HttpError.badRequest("Only a remote server takes a login");
    }
    PendingLogin login = logins.begin(remote);
    pending.put(server, login);
    EventStream stream = call.openEvents(scheduler);
    return login
        .address()
        .thenAccept(address -> stream.send(Json.object().put("address", address.toASCIIString())))
        .thenCompose(shown -> login.done())
        .thenCompose(loggedIn -> server.restart())
        .thenApply(attempted -> Json.object().put("done", true))
        .exceptionally(failure -> Json.object().put("error", Text.of(Futures.unwrap(failure))))
        .thenAccept(
            end -> {
              pending.remove(server, login);
              stream.send(end);
              stream.close();
            });
  }

  /** For a browser on another machine, whose redirect to loopback does not reach the host. */
  CompletableFuture<?> paste(HttpCall call, Scope scope) {
    PendingLogin login = pending.get(scope.serverIn(call));
    if (login == null) {
      throw HttpError.notFound("No login to this server is under way");
    }
    return call.json()
        .thenAccept(
            body -> {
              if (!login.paste(body.path("address").asText().strip())) {
                throw HttpError.badRequest("That is not the address that this login ended at");
              }
              call.respond(HttpStatus.NO_CONTENT_204);
            });
  }
}
