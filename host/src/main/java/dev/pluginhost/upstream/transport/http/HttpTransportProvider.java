package dev.pluginhost.upstream.transport.http;

import com.google.common.collect.MapMaker;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.api.transport.TransportProvider;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.concurrent.Pending;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.upstream.network.WebClient;
import dev.pluginhost.upstream.network.WebClients;
import dev.pluginhost.upstream.oauth.Authorizer;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

/** Opens connections to {@code remote} entries. */
public final class HttpTransportProvider implements TransportProvider, AutoCloseable {
  private final WebClients web;
  private final Authorizer authorizer;
  private final Scheduler scheduler;
  private final Pending goodbyes = new Pending();

  /** Those of each server's latest connection, for as long as its entry is in use. */
  private final Map<Endpoint, Cookies> cookies = new MapMaker().weakKeys().makeMap();

  @Inject
  public HttpTransportProvider(
      WebClients web, Authorizer authorizer, Scheduler scheduler, Lifecycle lifecycle) {
    this.web = web;
    this.authorizer = authorizer;
    this.scheduler = scheduler;
    lifecycle.onClose(this);
  }

  @Override
  public Set<String> schemes() {
    return Set.of("http", "https");
  }

  @Override
  public Transport open(Endpoint endpoint, TransportListener listener) throws IOException {
    if (!(endpoint instanceof Endpoint.Remote remote) || !Urls.isWeb(remote.url())) {
      throw new IOException("the URL names no host, or no valid port");
    }
    WebClient client = web.of(remote);
    // This may block, and sending may not.
    client.start();
    return new RemoteTransport(
        new Exchanges(client, authorizer, scheduler, remote, cookiesFor(remote)),
        remote.url(),
        listener,
        scheduler,
        goodbyes::add);
  }

  @Override
  public void close() {
    goodbyes.allDone().join();
  }

  private Cookies cookiesFor(Endpoint server) {
    return cookies.compute(
        server, (same, last) -> last == null ? new Cookies(scheduler) : last.successor());
  }
}
