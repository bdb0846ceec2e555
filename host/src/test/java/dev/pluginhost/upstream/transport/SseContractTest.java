package dev.pluginhost.upstream.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.testkit.WireServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

class SseContractTest extends BuiltInContract {
  SseContractTest() {
    super("http");
  }

  @Override
  protected WireServer listen(WireServer.Handler handler) throws IOException {
    return new SseServer(handler);
  }

  private static final class SseServer implements WireServer {
    private final Map<String, HttpExchange> streams = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    private final URI url =
        URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/sse");

    SseServer(Handler handler) throws IOException {
      server.setExecutor(threads);
      server.createContext("/sse", this::openStream);
      server.createContext(
          "/messages",
          exchange -> {
            String message = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            HttpExchange stream = streams.get(exchange.getRequestURI().getQuery());
            exchange.sendResponseHeaders(stream == null ? 404 : 202, -1);
            if (stream != null) {
              handler.onMessage(message, reply -> send(stream, "message", reply));
            }
          });
      server.start();
    }

    private void openStream(HttpExchange exchange) throws IOException {
      exchange.getRequestBody().readAllBytes();
      if (!exchange.getRequestMethod().equals("GET")) {
        exchange.sendResponseHeaders(405, -1);
        return;
      }
      String id = UUID.randomUUID().toString();
      streams.put(id, exchange);
      exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
      exchange.sendResponseHeaders(200, 0);
      send(exchange, "endpoint", "/messages?" + id);
    }

    private synchronized void send(HttpExchange stream, String event, String data)
        throws IOException {
      stream
          .getResponseBody()
          .write(("event: " + event + "\ndata: " + data + "\n\n").getBytes(UTF_8));
      stream.getResponseBody().flush();
    }

    @Override
    public Endpoint endpoint() {
      return new Endpoint.Remote(url, Map.of(), Path.of(""));
    }

    @Override
    public synchronized void dropConnections() {
      streams.values().forEach(HttpExchange::close);
      streams.clear();
    }

    @Override
    public void close() {
      if (!threads.isShutdown()) {
        server.stop(0);
        threads.shutdownNow();
      }
    }
  }
}
