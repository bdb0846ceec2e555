package dev.pluginhost.runtime.binding;

import com.google.common.base.Suppliers;
import java.time.Duration;
import java.util.function.Supplier;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.ProxyAuthenticationProtocolHandler;
import org.eclipse.jetty.client.ProxyConfiguration;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;

/**
 * The pool of connections behind {@code fetch}, which all realms share. Its client is Jetty's,
 * because the JDK's sends a request again when a pooled connection turns out to be closed.
 */
final class HttpBinding implements Binding {
  /** Many servers close a connection after five idle seconds, so the pool lets go first. */
  private static final Duration IDLE = Duration.ofSeconds(4);

  private static final Duration CONNECT_TIMEOUT = Duration.ofMinutes(2);
  private static final int MAX_HEAD_BYTES = 1 << 20;
  private static final Supplier<HttpClient> CLIENT = Suppliers.memoize(HttpBinding::start);

  private final Resources resources;

  HttpBinding(Resources resources) {
    this.resources = resources;
  }

  @Exposed
  HttpExchange open() {
    return resources.add(new HttpExchange(CLIENT, resources));
  }

  /** Cookies, redirects, challenges and decompression are left to the script. */
  private static HttpClient start() {
    HttpClient client = new TagRoutedClient();
    QueuedThreadPool threads = new QueuedThreadPool(64, 2);
    threads.setName("js-fetch");
    threads.setDaemon(true);
    client.setExecutor(threads);
    client.setScheduler(new ScheduledExecutorScheduler("js-fetch-timer", true));
    client.setFollowRedirects(false);
    client.setHttpCookieStore(new HttpCookieStore.Empty());
    client.setUserAgentField(null);
    client.setDefaultRequestContentType(null);
    client.setConnectTimeout(CONNECT_TIMEOUT.toMillis());
    client.setIdleTimeout(IDLE.toMillis());
    client.setDestinationIdleTimeout(Duration.ofMinutes(1).toMillis());
    client.setMaxRequestHeadersSize(MAX_HEAD_BYTES);
    client.setMaxResponseHeadersSize(MAX_HEAD_BYTES);
    // With a limit, one realm's open responses would hold up the requests of another.
    client.setMaxConnectionsPerDestination(Integer.MAX_VALUE);
    client.setMaxRequestsQueuedPerDestination(Integer.MAX_VALUE);
    client.setSslContextFactory(tls());
    try {
      client.start();
    } catch (Exception e) {
      throw new IllegalStateException("The HTTP client did not start", e);
    }
    client.getContentDecoderFactories().clear();
    client.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
    client.getProtocolHandlers().remove(ProxyAuthenticationProtocolHandler.NAME);
    return client;
  }

  /** Keeps the JDK's cipher suites, as {@code node:https} does. Jetty bars and warns of some. */
  private static SslContextFactory.Client tls() {
    SslContextFactory.Client tls =
        new SslContextFactory.Client() {
          @Override
          protected void checkConfiguration() {}
        };
    tls.setSslContext(TrustedRoots.byDefault());
    tls.setExcludeCipherSuites();
    return tls;
  }

  /** Each realm has its own environment, so a request names its proxy, as its tag. */
  private static final class TagRoutedClient extends HttpClient {
    private final ProxyConfiguration byTag =
        new ProxyConfiguration() {
          @Override
          public @Nullable Proxy match(Origin origin) {
            return origin.getTag() instanceof Origin.Address proxy
                ? new HttpProxy(proxy, false)
                : null;
          }
        };

    TagRoutedClient() {
      super(transport());
    }

    @Override
    public ProxyConfiguration getProxyConfiguration() {
      return byTag;
    }

    private static HttpClientTransportOverHTTP transport() {
      HttpClientTransportOverHTTP transport = new HttpClientTransportOverHTTP();
      // Otherwise a well-known header value comes back in Jetty's spelling.
      transport.setHeaderCacheCaseSensitive(true);
      return transport;
    }
  }
}
