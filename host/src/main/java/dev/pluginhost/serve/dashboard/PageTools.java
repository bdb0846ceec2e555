package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpStatus;

/** The tools that the page offers, and the check of the arguments that are typed for one. */
final class PageTools {
  private final Executor executor;

  PageTools(Executor executor) {
    this.executor = executor;
  }

  /** The request's body. */
  static CompletableFuture<JsonNode> argumentsIn(HttpCall call) {
    return call.body()
        .thenApply(
            body -> {
              try {
                if (Json.parse(body) instanceof ObjectNode arguments) {
                  return arguments;
                }
                throw HttpError.badRequest("The arguments must be a JSON object");
              } catch (IOException e) {
                throw HttpError.badRequest("The arguments are not JSON: " + Json.reason(e));
              }
            });
  }

  static CompletableFuture<?> list(HttpCall call, Scope scope) {
    ToolTable table = scope.view().tables().all();
    ArrayNode tools = Json.array();
    for (JsonNode definition : table.listed()) {
      ToolId id = table.find(definition.path("name").asText()).orElseThrow().id();
      ObjectNode tool = tools.addObject().setAll((ObjectNode) definition);
      tool.put("ownName", id.name())
          .putObject("owner")
          .put("kind", id.fromPlugin() ? "plugin" : "server")
          .put("name", id.owner());
    }
    call.respond(HttpStatus.OK_200, tools);
    return completedFuture(null);
  }

  CompletableFuture<?> check(HttpCall call, Scope scope) {
    JsonNode schema = scope.toolIn(call).definition().path("inputSchema");
    return argumentsIn(call)
        .thenAcceptAsync(
            arguments -> call.respond(HttpStatus.OK_200, verdict(schema, arguments)), executor);
  }

  private static JsonNode verdict(JsonNode schema, JsonNode arguments) {
    ObjectNode verdict = Json.object();
    ArrayNode problems = verdict.putArray("problems");
    try {
      ArgumentCheck.problems(schema, arguments).forEach(problems::add);
    } catch (ArgumentCheck.UncheckableException e) {
      verdict.put("unchecked", e.getMessage());
    }
    return verdict;
  }
}
