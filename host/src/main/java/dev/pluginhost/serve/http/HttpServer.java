package dev.pluginhost.serve.http;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.WriteFailures;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.upstream.process.ProcessId;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.slf4j.Logger;

/** Jetty, without servlets: no request holds a thread while it waits. */
public final class HttpServer implements AutoCloseable {
  private static final Logger log = MaskedLogger.of(HttpServer.class);

  /** Long, since an agent that reuses a socket just as the host closes it loses its request. */
  private static final Duration SOCKET_IDLE = Duration.ofMinutes(10);

  /** How long a host that stops lets agents read the answers that it has for them. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(2);

  private final HttpOptions options;
  private final HostIdentity identity;
  private final Environment environment;
  private final Backlog backlog = new Backlog(Backlog.LIMIT);
  private final Server jetty;
  private final ServerConnector connector;
  private final Optional<Encryption> encryption;
  private final FileWatcher watcher;
  private Cancellable renewals = Cancellable.NONE;
  private Optional<HostRecord> advertised = Optional.empty();

  @Inject
  HttpServer(
      HttpOptions options,
      Set<HttpRoute.Group> routes,
      Set<HttpRoute.Observer> observers,
      Set<Grant.Issuer> issuers,
      HostIdentity identity,
      Environment environment,
      Secrets secrets,
      FileWatcher watcher,
      Settings hostSettings,
      Lifecycle lifecycle) {
    this.options = options;
    this.identity = identity;
    this.environment = environment;
    this.watcher = watcher;
    secrets.add(options.token().value());

    jetty = new Server(new HttpThreads());
    jetty.setHandler(new Router(new AccessGuard(options, issuers), routes, observers, backlog));
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // It takes about 100 KB for each connection, and more time than it saves.
    http.setHeaderCacheSize(0);
    // No path names a file here, and the router decodes each segment by itself.
    http.setUriCompliance(
        UriCompliance.DEFAULT.with(
            "names",
            UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
            UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
            UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
    HttpConnectionFactory plain = new HttpConnectionFactory(http);
    connector = new BoundedConnector(jetty, plain, hostSettings.count(Setting.MAX_SOCKETS));
    encryption =
        options.tls() instanceof Tls.Own files
            ? Optional.of(new Encryption(files))
            : Optional.empty();
    if (encryption.isPresent()) {
      connector.addFirstConnectionFactory(encryption.get().before(plain));
    }
    connector.setHost(options.address().getHostAddress());
    connector.setPort(options.port());
    connector.setIdleTimeout(SOCKET_IDLE.toMillis());
    connector.setAcceptQueueSize(512);
    jetty.addConnector(connector);
    lifecycle.onClose(this);
  }

  /** Takes the port, so that a host which cannot have it fails before it starts any server. */
  public void bind() throws IOException {
    if (encryption.isPresent()) {
      renewals = encryption.get().load(watcher);
    }
    try {
      connector.open();
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen on " + record(options.port()).url() + ": " + whyNotBound(e), e);
    }
    identity.listensOn(connector.getLocalPort());
  }

  /** An agent may have started a host that the user does not know of. */
  private String whyNotBound(IOException failure) {
    return HostRecord.running(environment).stream().anyMatch(host -> host.port() == options.port())
        ? "a host is running there already. End it with \"plugin-host stop\", or choose another --port"
        : Text.of(Throwables.getRootCause(failure)) + ". Choose another --port or --hostname";
  }

  /** Starts to answer, and returns where. */
  public HostRecord start() throws IOException {
    try {
      jetty.start();
    } catch (Exception e) {
      throw new IOException("The HTTP server did not start: " + Text.of(e), e);
    }
    HostRecord record = record(identity.port());
    if (encryption.isPresent()) {
      log.info("Other machines reach port {} by HTTPS only", record.port());
    }
    if (options.advertised()) {
      try {
        record.write(environment);
        advertised = Optional.of(record);
      } catch (IOException e) {
        WriteFailures.report(environment.state(), e);
      }
    }
    return record;
  }

  private HostRecord record(int port) {
    InetAddress address =
        options.address().isAnyLocalAddress()
            ? InetAddress.getLoopbackAddress()
            : options.address();
    return new HostRecord(
        ProcessId.current(), InetAddresses.toAddrString(address), port, HostIdentity.VERSION);
  }

  @Override
  public void close() throws IOException {
    renewals.cancel();
    try {
      // While the port is still held, so that this cannot delete a successor's record.
      if (advertised.isPresent()) {
        advertised.get().delete(environment);
      }
    } finally {
      try {
        backlog.awaitEmpty(LAST_ANSWERS);
        jetty.stop();
        connector.close();
      } catch (Exception e) {
        log.warn("The HTTP server did not stop cleanly", e);
      }
    }
  }
}
