package dev.pluginhost.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Revisions;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An MCP client with no recovery of its own, so that what the host gets wrong stays visible. */
public final class Agent {
  /** The notifications that have arrived, in order. */
  public final List<JsonNode> notifications = new CopyOnWriteArrayList<>();

  /** The result of the handshake. */
  public final JsonNode server;

  private final AtomicLong lastId = new AtomicLong();
  private volatile String url;
  private volatile String session;
  private volatile UnaryOperator<JsonNode> onRequest = request -> Json.object();

  Agent(String url, ObjectNode capabilities) {
    this.url = url;
    server =
        result(
            "initialize",
            Json.object()
                .put("protocolVersion", Revisions.LATEST)
                .set("capabilities", capabilities));
    notify("notifications/initialized", Json.object());
    listen();
  }

  public String session() {
    return session;
  }

  /** Gives the result for each request that the host makes of this agent. */
  public void answerWith(UnaryOperator<JsonNode> answers) {
    onRequest = answers;
  }

  /** Carries on the same session at another host. */
  public void moveTo(RunningHost host) {
    url = host.url() + url.substring(url.indexOf("/mcp"));
    listen();
  }

  /** The list without the host's own status tool. */
  public JsonNode tools() {
    return Json.array()
        .addAll(
            result("tools/list", Json.object())
                .path("tools")
                .valueStream()
                .filter(tool -> !tool.path("name").asText().equals("host_status"))
                .toList());
  }

  public List<String> toolNames() {
    return tools().valueStream().map(tool -> tool.path("name").asText()).toList();
  }

  public List<JsonNode> notified(String method) {
    return notifications.stream()
        .filter(note -> note.path("method").asText().equals(method))
        .map(note -> note.path("params"))
        .toList();
  }

  public int listChanges() {
    return notified("notifications/tools/list_changed").size();
  }

  /** The whole response to a call; {@code arguments} are names and values. */
  public CompletableFuture<JsonNode> call(String tool, Object... arguments) {
    ObjectNode params = Json.object().put("name", tool);
    ObjectNode named = params.putObject("arguments");
    for (int i = 0; i < arguments.length; i += 2) {
      named.set((String) arguments[i], PlainJson.tree(arguments[i + 1]));
    }
    return request("tools/call", params);
  }

  /** The text of a call that must succeed. */
  public String text(String tool, Object... arguments) {
    return textOf(Wait.get(call(tool, arguments)));
  }

  /** The text of a call that must be a tool error. */
  public String failure(String tool, Object... arguments) {
    return failureOf(Wait.get(call(tool, arguments)));
  }

  public static String textOf(JsonNode response) {
    assertThat(response.has("result") && !response.at("/result/isError").asBoolean())
        .as("%s is a success", response)
        .isTrue();
    return response.at("/result/content/0/text").asText();
  }

  public static String failureOf(JsonNode response) {
    assertThat(response.at("/result/isError").asBoolean())
        .as("%s is a tool error", response)
        .isTrue();
    return response.at("/result/content/0/text").asText();
  }

  public JsonNode result(String method, ObjectNode params) {
    JsonNode response = Wait.get(request(method, params));
    assertThat(response.has("result")).as("%s is a result", response).isTrue();
    return response.path("result");
  }

  /** The response, or a missing node if the host ends the exchange without one. */
  public CompletableFuture<JsonNode> request(String method, ObjectNode params) {
    return post(JsonRpc.request(lastId.incrementAndGet(), method, params));
  }

  public long lastId() {
    return lastId.get();
  }

  public void useLastIdAgain() {
    lastId.decrementAndGet();
  }

  public void notify(String method, ObjectNode params) {
    Wait.get(post(JsonRpc.notification(method, params)));
  }

  private void listen() {
    HttpResponse<Stream<String>> stream =
        TestFiles.unchecked(
            () -> RunningHost.HTTP.send(builder().build(), HttpResponse.BodyHandlers.ofLines()));
    assertThat(stream.statusCode()).isEqualTo(200);
    Futures.whenDone(inBackground(() -> read(stream)), () -> {});
  }

  private CompletableFuture<JsonNode> post(JsonNode message) {
    HttpRequest request =
        builder()
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(message)))
            .build();
    return inBackground(
        () -> read(RunningHost.HTTP.send(request, HttpResponse.BodyHandlers.ofLines())));
  }

  private JsonNode read(HttpResponse<Stream<String>> response) throws IOException {
    response.headers().firstValue("Mcp-Session-Id").ifPresent(id -> session = id);
    JsonNode answer = MissingNode.getInstance();
    for (Iterator<String> lines =
            response
                .body()
                .map(line -> line.replaceFirst("^data: ", ""))
                .filter(line -> line.startsWith("{"))
                .iterator();
        lines.hasNext(); ) {
      JsonNode message = Json.parse(lines.next());
      if (!message.has("method")) {
        answer = message;
      } else if (message.has("id")) {
        Wait.get(post(JsonRpc.result(message.path("id"), onRequest.apply(message))));
      } else {
        notifications.add(message);
      }
    }
    return answer;
  }

  private HttpRequest.Builder builder() {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(url))
            .header("Authorization", "Bearer " + World.TOKEN)
            .header("Accept", "application/json, text/event-stream");
    return session == null ? builder : builder.header("Mcp-Session-Id", session);
  }

  private static CompletableFuture<JsonNode> inBackground(Callable<JsonNode> task) {
    return CompletableFuture.supplyAsync(
        () -> TestFiles.unchecked(task),
        work -> {
          Thread thread = new Thread(work, "test-agent");
          thread.setDaemon(true);
          thread.start();
        });
  }
}
