package dev.pluginhost.upstream.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.config.NetworkVariables;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.HttpResponseException;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.ProxyAuthenticationProtocolHandler;
import org.eclipse.jetty.client.RedirectProtocolHandler;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The host's HTTP client, which starts with the first request. It keeps no cookies, and never sends
 * a request a second time: redirects and challenges are the caller's to answer.
 */
public final class WebClient implements AutoCloseable {
  /** How the JDK words an answer to its TLS hello that is plain text. */
  private static final Pattern NOT_TLS = Pattern.compile("(?i)unrecognized (SSL message|record)");

  private static final Logger log = MaskedLogger.of(WebClient.class);

  /**
   * Node and uvicorn close a socket after five idle seconds. A call written at that moment has an
   * unknown outcome, so the host lets go first.
   */
  private static final Duration SOCKET_IDLE = Duration.ofSeconds(4);

  private static final int MAX_SOCKETS_PER_SERVER = 1024;

  /** Access tokens that list a user's groups outgrow Jetty's default. */
  private static final int MAX_HEADER_BYTES = 64 << 10;

  private static final Pattern ONE_LABEL = Pattern.compile("[a-z]([a-z0-9-]{0,61}[a-z0-9])?");

  private static final String OR_UNCHECKED =
      ", or " + NetworkVariables.TLS_CHECKS + "=0 switches all such checks off";

  private final Network network;

  /** The proxy of each origin that has one. */
  private final Map<String, URI> proxies = new ConcurrentHashMap<>();

  /** The origins that were warned of. */
  private final Set<String> unchecked = ConcurrentHashMap.newKeySet();

  private @Nullable HttpClient client;
  private boolean closed;

  public WebClient(Network network, Lifecycle lifecycle) {
    this.network = network;
    lifecycle.onClose(this);
  }

  /** Does now what would otherwise hold up the first request. */
  public void start() throws IOException {
    client();
  }

  /** A request for a URL that {@link Urls#isWeb} accepts. It has no time limit yet. */
  public Request newRequest(HttpMethod method, URI url) throws IOException {
    HttpClient started = client();
    Request request =
        started
            // Jetty would parse the name as part of a URI, which refuses an underscore.
            .newRequest("localhost", Urls.port(url))
            .host(Urls.host(url))
            .scheme(Ascii.toLowerCase(url.getScheme()))
            // It would take the start of a path such as //mcp for a host, unless one comes first.
            .path("//localhost" + Urls.pathAndQuery(url))
            .method(method)
            .idleTimeout(0, SECONDS);
    if (Urls.isSecure(url) && !network.checksCertificates() && unchecked.add(Urls.origin(url))) {
      log.warn(
          "The certificate of {} is not checked, since {} is 0: anybody on the way can read and change what is sent",
          Urls.origin(url),
          NetworkVariables.TLS_CHECKS);
    }
    Optional<URI> proxy = network.proxyFor(url);
    if (proxy.isPresent()) {
      route(started, url, proxy.get());
      if (!Urls.isSecure(url)) {
        // Inside a tunnel, the header would reach the server.
        authorize(request, proxy.get());
      }
    }
    return request;
  }

  /** Why a request failed, for a person. */
  public static String describe(Throwable failure) {
    if (failure instanceof UnknownHostException || failure instanceof UnresolvedAddressException) {
      return "its name does not resolve";
    }
    if (failure instanceof HttpResponseException tunnel && tunnel.getResponse().getStatus() > 0) {
      return "the proxy answered HTTP " + tunnel.getResponse().getStatus();
    }
    if (Throwables.getCausalChain(failure).stream().anyMatch(WebClient::isDistrust)) {
      return "its certificate is not trusted ("
          + Text.of(Throwables.getRootCause(failure))
          + "); NODE_EXTRA_CA_CERTS can name a file with the certificate of its authority"
          + OR_UNCHECKED;
    }
    if (Throwables.getCausalChain(failure).stream()
        .anyMatch(CertificateException.class::isInstance)) {
      return "its certificate does not fit ("
          + Text.of(Throwables.getRootCause(failure))
          + "); put a name that it has in the entry's \"url\""
          + OR_UNCHECKED;
    }
    if (failure instanceof SSLException && NOT_TLS.matcher(Text.of(failure)).find()) {
      return "it does not speak TLS on that port";
    }
    if (failure instanceof IllegalArgumentException && Text.of(failure).contains("too large")) {
      return "its URL and headers pass the limit of " + (MAX_HEADER_BYTES >> 10) + " KB";
    }
    // The message of this one is a dump of Jetty's own state.
    return failure instanceof EOFException ? "the server closed it" : Text.of(failure);
  }

  /** Names the proxy on the way to {@code url}, which may be the one at fault. */
  public String via(URI url) {
    URI proxy = proxies.get(Urls.origin(url));
    return proxy == null ? "" : " through the proxy " + Urls.origin(proxy);
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    try {
      if (client != null) {
        client.stop();
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private static boolean isDistrust(Throwable cause) {
    return cause instanceof CertPathBuilderException || cause instanceof CertPathValidatorException;
  }

  private synchronized void route(HttpClient started, URI url, URI proxy) {
    if (proxies.putIfAbsent(Urls.origin(url), proxy) == null) {
      started.getProxyConfiguration().addProxy(new OriginProxy(proxy, Urls.origin(url)));
    }
  }

  private static void authorize(Request request, URI proxy) {
    Urls.basicCredentials(proxy)
        .ifPresent(
            value -> request.headers(fields -> fields.put(HttpHeader.PROXY_AUTHORIZATION, value)));
  }

  /** Jetty makes the request for a tunnel itself, with the server's address as its path. */
  private void authorizeTunnel(Request request) {
    if (HttpMethod.CONNECT.is(request.getMethod())) {
      Urls.parse("https://" + request.getPath())
          .map(server -> proxies.get(Urls.origin(server)))
          .ifPresent(proxy -> authorize(request, proxy));
    }
  }

  private synchronized HttpClient client() throws IOException {
    if (closed) {
      throw new IOException("the host is stopping");
    }
    if (client == null) {
      client = createUninterruptibly();
    }
    return client;
  }

  /**
   * An attempt that is given up is interrupted. Jetty would then take seconds to undo its start,
   * while every other remote server waits.
   */
  private HttpClient createUninterruptibly() throws IOException {
    FutureTask<HttpClient> creation = new FutureTask<>(this::create);
    new Thread(creation, "plugin-host-http-client-start").start();
    try {
      return requireNonNull(Uninterruptibles.getUninterruptibly(creation));
    } catch (ExecutionException e) {
      throw new IOException(
          "the HTTP client did not start: " + Text.of(requireNonNull(e.getCause())), e);
    }
  }

  private HttpClient create() throws Exception {
    QueuedThreadPool threads = new QueuedThreadPool(64, 2);
    threads.setName("plugin-host-http-client");
    threads.setDaemon(true);
    HttpClient fresh = new HttpClient();
    fresh.setExecutor(threads);
    fresh.setScheduler(new ScheduledExecutorScheduler("plugin-host-http-client-timer", true));
    fresh.setFollowRedirects(false);
    fresh.setHttpCookieStore(new HttpCookieStore.Empty());
    fresh.setUserAgentField(
        new HttpField(HttpHeader.USER_AGENT, HostIdentity.NAME + "/" + HostIdentity.VERSION));
    fresh.setIdleTimeout(SOCKET_IDLE.toMillis());
    fresh.setDestinationIdleTimeout(Duration.ofMinutes(1).toMillis());
    fresh.setMaxConnectionsPerDestination(MAX_SOCKETS_PER_SERVER);
    fresh.setMaxRequestHeadersSize(MAX_HEADER_BYTES);
    fresh.getRequestListeners().addBeginListener(this::authorizeTunnel);
    fresh.setSslContextFactory(tls());
    fresh.start();
    fresh.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
    fresh.getProtocolHandlers().remove(ProxyAuthenticationProtocolHandler.NAME);
    fresh.getProtocolHandlers().remove(RedirectProtocolHandler.NAME);
    return fresh;
  }

  private SslContextFactory.Client tls() {
    SslContextFactory.Client tls =
        new SslContextFactory.Client(!network.checksCertificates()) {
          /** It would warn of each suite that is allowed below, at every start. */
          @Override
          protected void checkCiphers(SSLParameters supported) {}
        };
    if (network.checksCertificates()) {
      tls.setSslContext(network.tls());
    }
    // Jetty's own list also bars suites that the JDK and Node accept, and old appliances need.
    tls.setExcludeCipherSuites();
    // The JDK tells a server no name without a dot, and some then have no certificate to show.
    tls.setSNIProvider(
        (engine, names) ->
            ONE_LABEL.matcher(Strings.nullToEmpty(engine.getPeerHost())).matches()
                ? List.of(new SNIHostName(engine.getPeerHost()))
                : names);
    return tls;
  }

  /** A proxy for one origin, since Jetty's own rules know neither schemes nor domains. */
  private static final class OriginProxy extends HttpProxy {
    private final String served;

    OriginProxy(URI proxy, String served) {
      super(new Origin.Address(Urls.host(proxy), Urls.port(proxy)), Urls.isSecure(proxy));
      this.served = served;
    }

    @Override
    public boolean matches(Origin origin) {
      return Urls.parse(origin.getScheme() + "://" + origin.getAddress().asString())
          .filter(url -> Urls.origin(url).equals(served))
          .isPresent();
    }
  }
}
