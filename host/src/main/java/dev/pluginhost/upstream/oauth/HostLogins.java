package dev.pluginhost.upstream.oauth;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.upstream.network.WebClients;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** Logins that a running host makes for a user who is not at a terminal. */
public final class HostLogins implements AutoCloseable {
  private final Logins logins;
  private final WebClients web;
  private final Executor executor;
  private final Secrets secrets;

  /** By the key of the server's URL. */
  private final Map<String, PendingLogin> pending = new ConcurrentHashMap<>();

  @Inject
  HostLogins(
      Logins logins, WebClients web, Executor executor, Secrets secrets, Lifecycle lifecycle) {
    this.logins = logins;
    this.web = web;
    this.executor = executor;
    this.secrets = secrets;
    lifecycle.onClose(this);
  }

  /** Does not block. It takes the place of a login to the same server that is under way. */
  public PendingLogin begin(Endpoint.Remote server) {
    PendingLogin login =
        new PendingLogin(new LoginFlow(new AuthHttp(web.of(server)), logins, server), secrets);
    String key = Urls.isWeb(server.url()) ? Logins.key(server.url()) : "";
    PendingLogin earlier = pending.put(key, login);
    Futures.whenDone(login.done(), () -> pending.remove(key, login));
    if (earlier == null) {
      executor.execute(login::run);
    } else {
      // It may hold the port that this one needs.
      earlier.abandon("a newer login took its place");
      Futures.whenDone(earlier.done(), () -> executor.execute(login::run));
    }
    return login;
  }

  @Override
  public void close() {
    pending.values().forEach(login -> login.abandon("the host is stopping"));
  }
}
