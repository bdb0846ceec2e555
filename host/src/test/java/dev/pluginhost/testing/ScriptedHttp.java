package dev.pluginhost.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** A loopback HTTP server that answers as a test says, and remembers what it was asked. */
public final class ScriptedHttp implements AutoCloseable {
  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  /** Answers a call. */
  public interface Handler {
    void handle(Call call) throws Exception;
  }

  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());
  private final Map<String, Handler> handlers = new ConcurrentHashMap<>();
  private final List<Call> calls = new CopyOnWriteArrayList<>();

  public ScriptedHttp() {
    this(TestFiles.unchecked(() -> HttpServer.create(anyPort(), 200)));
  }

  private ScriptedHttp(HttpServer server) {
    this.server = server;
    server.setExecutor(threads);
    server.createContext("/", this::route);
    server.start();
  }

  public static ScriptedHttp secure(SSLContext tls) {
    HttpsServer server = TestFiles.unchecked(() -> HttpsServer.create(anyPort(), 200));
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return new ScriptedHttp(server);
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String url(String path) {
    return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:" + port() + path;
  }

  /** Sets the answer to a route such as {@code "POST /mcp"}. Any other gets 404. */
  public ScriptedHttp on(String route, Handler handler) {
    handlers.put(route, handler);
    return this;
  }

  public List<Call> calls() {
    return calls;
  }

  public List<Call> calls(String route) {
    return calls.stream().filter(call -> call.route().equals(route)).toList();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private static InetSocketAddress anyPort() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  private void route(HttpExchange exchange) throws IOException {
    Call call = new Call(exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    calls.add(call);
    try {
      handlers.getOrDefault(call.route(), unknown -> unknown.respond(404, "")).handle(call);
    } catch (Exception e) {
      // The server then drops the connection, which a test may want.
      throw new IOException(e);
    }
  }

  /** One request. */
  public record Call(HttpExchange exchange, String body) {
    public String route() {
      return exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    }

    public Headers headers() {
      return exchange.getRequestHeaders();
    }

    public String header(String name) {
      return headers().getFirst(name);
    }

    public JsonNode json() {
      return TestFiles.unchecked(() -> Json.parse(body));
    }

    /** Sets a header of the response. */
    public Call with(String name, String value) {
      exchange.getResponseHeaders().add(name, value);
      return this;
    }

    public void respond(int status, JsonNode json) throws IOException {
      with("Content-Type", "application/json").respond(status, json.toString());
    }

    public void respond(int status, String text) throws IOException {
      byte[] bytes = text.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
      exchange.getResponseBody().write(bytes);
      exchange.close();
    }

    /** Writes to an event stream, which stays open until {@link #end}. */
    public Call stream(String text) throws IOException {
      if (exchange.getResponseCode() < 0) {
        with("Content-Type", "text/event-stream").exchange.sendResponseHeaders(200, 0);
      }
      exchange.getResponseBody().write(text.getBytes(UTF_8));
      exchange.getResponseBody().flush();
      return this;
    }

    public void end() {
      exchange.close();
    }
  }
}
