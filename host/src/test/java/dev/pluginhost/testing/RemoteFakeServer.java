package dev.pluginhost.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;

/** A {@link FakeMcp} on a loopback port, speaking Streamable HTTP or legacy SSE. */
public final class RemoteFakeServer extends FakeServer {
  private static final String SESSION = "Mcp-Session-Id";

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final boolean legacy;
  private final int port = Ports.reserve();
  private final FakeMcp mcp = new FakeMcp(folder, this::restart);
  private final Set<String> sessions = ConcurrentHashMap.newKeySet();
  private final Map<String, HttpExchange> streams = new ConcurrentHashMap<>();
  private HttpServer server;

  public RemoteFakeServer(Path root, String name, boolean legacy) {
    super(root, name);
    this.legacy = legacy;
  }

  public String url() {
    return "http://127.0.0.1:" + port + (legacy ? "/sse" : "/mcp");
  }

  @Override
  public ObjectNode entry() {
    return Json.object().put("type", "remote").put("url", url());
  }

  @Override
  public synchronized void goDown() {
    if (server != null) {
      server.stop(0);
      server = null;
    }
    forgetSessions();
    streams.clear();
  }

  @Override
  public synchronized void comeUp() {
    try {
      server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 200);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(
        Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build()));
    server.createContext("/", this::route);
    server.start();
  }

  /**
   * Forgets its sessions while its sockets stay open, as a server behind a proxy does when it
   * restarts.
   */
  public void forgetSessions() {
    sessions.clear();
  }

  /** Sends a message on each open GET stream. */
  public void broadcast(JsonNode message) {
    streams.values().forEach(stream -> event(stream, "message", Json.bytes(message)));
  }

  private synchronized void restart() {
    goDown();
    comeUp();
  }

  private void route(HttpExchange exchange) throws IOException {
    String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    byte[] body = exchange.getRequestBody().readAllBytes();
    mcp.note(exchange.getRequestMethod(), exchange.getRequestURI().toString());
    if (mcp.has("bearer")
        && !("Bearer " + mcp.flag("bearer"))
            .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      respond(exchange, 401, "");
    } else if (request.endsWith(" /moved")) {
      exchange.getResponseHeaders().set("Location", mcp.flag("location"));
      respond(exchange, 307, "");
    } else if (legacy) {
      routeLegacy(exchange, request, body);
    } else if (request.equals("POST /mcp")) {
      post(exchange, Json.parse(body));
    } else if (request.equals("GET /mcp") && mcp.has("get-stream")) {
      openStream(exchange);
    } else {
      respond(exchange, request.startsWith("DELETE") ? 200 : 404, "");
    }
  }

  private void post(HttpExchange exchange, JsonNode message) throws IOException {
    String method = message.path("method").asText();
    if (method.equals("initialize")) {
      String session = UUID.randomUUID().toString();
      sessions.add(session);
      exchange.getResponseHeaders().set(SESSION, session);
    } else if (!sessions.contains(String.valueOf(exchange.getRequestHeaders().getFirst(SESSION)))) {
      respond(
          exchange,
          mcp.has("lost-session-400") ? 400 : 404,
          "{\"error\":{\"code\":-32000,\"message\":\"Bad Request: No valid session ID provided\"}}");
      return;
    }
    if (!message.has("id") || method.isEmpty()) {
      mcp.handle(message, unused -> {});
      respond(exchange, 202, "");
    } else if (method.equals("tools/call") && mcp.has("call-status")) {
      mcp.handle(message, unused -> {});
      respond(exchange, Integer.parseInt(mcp.flag("call-status")), "<h1>Not today</h1>");
    } else {
      startEvents(exchange);
      boolean mute = method.equals("tools/call") && mcp.has("empty-stream");
      mcp.handle(
          message, mute ? unused -> {} : answer -> event(exchange, "message", Json.bytes(answer)));
      exchange.close();
    }
  }

  private void routeLegacy(HttpExchange exchange, String request, byte[] body) throws IOException {
    HttpExchange stream = streams.get(String.valueOf(exchange.getRequestURI().getQuery()));
    if (request.equals("GET /sse")) {
      event(
          exchange,
          "endpoint",
          (mcp.flag("endpoint-origin") + "/messages?" + openStream(exchange)).getBytes(UTF_8));
    } else if (request.equals("POST /messages") && stream != null) {
      respond(exchange, 202, "");
      mcp.handle(Json.parse(body), answer -> event(stream, "message", Json.bytes(answer)));
    } else {
      respond(exchange, request.equals("POST /sse") ? 405 : 404, "");
    }
  }

  private String openStream(HttpExchange exchange) throws IOException {
    String id = UUID.randomUUID().toString();
    startEvents(exchange);
    streams.put(id, exchange);
    mcp.note("stream", id);
    return id;
  }

  private static void startEvents(HttpExchange exchange) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().flush();
  }

  private void event(HttpExchange exchange, String name, byte[] data) {
    try {
      OutputStream out = exchange.getResponseBody();
      synchronized (out) {
        out.write(
            ("event: " + name + "\ndata: " + new String(data, UTF_8) + "\n\n").getBytes(UTF_8));
        out.flush();
      }
    } catch (IOException clientIsGone) {
      mcp.note("unsent", "");
    }
  }

  private static void respond(HttpExchange exchange, int status, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }
}
