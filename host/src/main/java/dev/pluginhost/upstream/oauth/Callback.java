package dev.pluginhost.upstream.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The loopback address to which the browser comes back, for the length of one login. */
final class Callback implements AutoCloseable {
  /** OpenCode's, so that a client that was registered for it works as it is. */
  static final URI USUAL_URL = URI.create("http://127.0.0.1:19876/mcp/oauth/callback");

  private final HttpServer server;
  private final URI url;

  private Callback(HttpServer server, URI url) {
    this.server = server;
    this.url = url;
  }

  /** {@code registered} tells that the client's redirect URIs were fixed beforehand. */
  static Callback open(OAuthSettings settings, boolean registered) throws IOException {
    Optional<URI> given = settings.redirectUri();
    Optional<URI> local = given.filter(Urls::isLoopback);
    int port =
        local
            .map(Urls::port)
            .or(settings::callbackPort)
            .orElse(registered ? USUAL_URL.getPort() : 0);
    InetAddress address = InetAddress.getByName(Urls.host(local.orElse(USUAL_URL)));
    HttpServer server;
    try {
      server = HttpServer.create(new InetSocketAddress(address, port), 0);
    } catch (BindException e) {
      throw new IOException(
          "port %s is not free for the browser to come back to (%s); end the other login, or set \"oauth.callback_port\""
              .formatted(port, Text.of(e)),
          e);
    }
    // A browser opens sockets ahead of need, and those must not hold up the one that it uses.
    server.setExecutor(
        request -> new ThreadFactoryBuilder().setDaemon(true).build().newThread(request).start());
    server.start();
    String own = "http://127.0.0.1:" + server.getAddress().getPort() + USUAL_URL.getPath();
    return new Callback(server, given.orElse(URI.create(own)));
  }

  URI url() {
    return url;
  }

  /** Hands over each query that {@code belongs} accepts, once the browser has its page. */
  void listen(Predicate<String> belongs, Consumer<String> onResponse) {
    server.createContext(
        "/",
        exchange -> {
          String query = Strings.nullToEmpty(exchange.getRequestURI().getRawQuery());
          if (!belongs.test(query)) {
            respond(exchange, 400, "This is not the login that plugin-host is waiting for.");
            return;
          }
          try {
            respond(exchange, 200, "You can close this page. The terminal shows the result.");
          } finally {
            onResponse.accept(query);
          }
        });
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static void respond(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = (text + "\n").getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.getResponseHeaders().set("Cache-Control", "no-store");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
