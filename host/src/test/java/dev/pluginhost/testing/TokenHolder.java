package dev.pluginhost.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A bare MCP client with a token of its own, which shows the status of each response. */
public final class TokenHolder {
  private static final HttpClient PLAIN =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final HttpClient http;
  private final String url;
  private final String token;
  private final AtomicLong lastId = new AtomicLong();
  public volatile String session;

  public TokenHolder(String url, String token) {
    this(PLAIN, url, token);
  }

  public TokenHolder(HttpClient http, String url, String token) {
    this.http = http;
    this.url = url;
    this.token = token;
  }

  /** Opens a session, which must succeed. */
  public TokenHolder connect() {
    HttpResponse<String> response = initialize();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    session = response.headers().firstValue("Mcp-Session-Id").orElseThrow();
    return this;
  }

  public HttpResponse<String> initialize() {
    return request(
        "initialize", TestFiles.json("{'protocolVersion':'2025-06-18','capabilities':{}}"));
  }

  public List<String> toolNames() {
    return json(request("tools/list", Json.object()))
        .at("/result/tools")
        .valueStream()
        .map(tool -> tool.path("name").asText())
        .toList();
  }

  /** Calls a tool with {@code text} as its text and its tag. */
  public HttpResponse<String> call(String tool, String text) {
    ObjectNode params = Json.object().put("name", tool);
    params.putObject("arguments").put("text", text).put("tag", text);
    return request("tools/call", params);
  }

  public HttpResponse<String> request(String method, ObjectNode params) {
    return send("POST", JsonRpc.request(lastId.incrementAndGet(), method, params).toString());
  }

  public HttpResponse<String> send(String method, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json");
    if (session != null) {
      request.header("Mcp-Session-Id", session);
    }
    return Wait.get(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
  }

  public static JsonNode json(HttpResponse<String> response) {
    return TestFiles.unchecked(() -> Json.parse(response.body()));
  }
}
