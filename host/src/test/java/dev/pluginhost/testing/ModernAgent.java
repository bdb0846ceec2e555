package dev.pluginhost.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.protocol.message.Revisions;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client of revision 2026-07-28 over HTTP. */
public final class ModernAgent {
  public final List<JsonNode> notifications = new CopyOnWriteArrayList<>();
  public final ObjectNode meta = Json.object().put(Modern.VERSION, Revisions.MODERN);

  private final String url;

  public ModernAgent(String url, ObjectNode capabilities) {
    this.url = url;
    meta.set(Modern.CAPABILITIES, capabilities);
  }

  /** The response to one request; {@code headers} are further names and values. */
  public JsonNode request(String method, ObjectNode params, String... headers) {
    try (Stream<JsonNode> messages = open(method, params, headers)) {
      Map<Boolean, List<JsonNode>> byKind =
          messages.collect(Collectors.partitioningBy(message -> message.has("method")));
      notifications.addAll(byKind.get(true));
      return Iterables.getOnlyElement(byKind.get(false));
    }
  }

  /** The final response, after every round of input that {@code answers} gives for a question. */
  public JsonNode complete(String method, ObjectNode params, UnaryOperator<JsonNode> answers) {
    JsonNode response = request(method, params);
    if (!response.at("/result/resultType").asText().equals(Modern.INPUT_REQUIRED)) {
      return response;
    }
    ObjectNode retry = params.deepCopy().set("requestState", response.at("/result/requestState"));
    ObjectNode given = retry.putObject("inputResponses");
    response
        .at("/result/inputRequests")
        .properties()
        .forEach(question -> given.set(question.getKey(), answers.apply(question.getValue())));
    return complete(method, retry, answers);
  }

  /** The messages of one response as they come. Closing the stream cancels the request. */
  public Stream<JsonNode> open(String method, ObjectNode params, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .headers(
                "Authorization",
                "Bearer " + World.TOKEN,
                "MCP-Protocol-Version",
                Revisions.MODERN,
                "Mcp-Method",
                method)
            .POST(
                HttpRequest.BodyPublishers.ofByteArray(
                    Json.bytes(JsonRpc.request(7, method, Modern.withMeta(params, meta)))));
    Stream.of("name", "uri")
        .filter(params::has)
        .forEach(key -> request.header("Mcp-Name", params.path(key).asText()));
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return Wait.get(
            RunningHost.HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines()))
        .body()
        .map(line -> line.replaceFirst("^data: ", ""))
        .filter(line -> line.startsWith("{"))
        .map(line -> TestFiles.unchecked(() -> Json.parse(line)));
  }
}
