package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.serve.bridge.Demand;
import dev.pluginhost.serve.endpoint.Visitors;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpStatus;

/** Takes a local client's environment, for the projects that it then opens. */
final class EnvironmentRoute implements HttpRoute.Group {
  private final Visitors visitors;
  private final Environment hosts;
  private final Demand demand;
  private final Executor executor;

  @Inject
  EnvironmentRoute(Visitors visitors, Environment hosts, Demand demand, Executor executor) {
    this.visitors = visitors;
    this.hosts = hosts;
    this.demand = demand;
    this.executor = executor;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(HttpRoute.of("POST", "/api/environment", this::register));
  }

  private CompletableFuture<?> register(HttpCall call) {
    return call.json()
        .thenApplyAsync(body -> visitors.register(environmentIn(body)), executor)
        .thenAccept(id -> call.respond(HttpStatus.OK_200, Json.object().put("id", id)));
  }

  /**
   * What a person gave a host that they started fills the gaps. What a host that was started on
   * demand has is one agent's, and none of another's business.
   */
  private Environment environmentIn(JsonNode body) {
    JsonNode given = body.path("variables");
    if (!given.isObject() || !given.valueStream().allMatch(JsonNode::isTextual)) {
      throw HttpError.badRequest("\"variables\" must be an object of strings");
    }
    Map<String, String> variables =
        new LinkedHashMap<>(demand.isFollowed() ? Map.of() : hosts.variables());
    // Gemini CLI passes on a variable that is not set as an empty one.
    given.forEachEntry(
        (name, value) ->
            variables.merge(
                name, value.asText(), (own, brought) -> brought.isEmpty() ? own : brought));
    try {
      return new Environment(
          variables, hosts.directory().resolve(body.path("directory").asText()), hosts.os());
    } catch (InvalidPathException e) {
      throw HttpError.badRequest("\"directory\" is not a path: " + e.getReason());
    }
  }
}
