package dev.pluginhost.serve.bridge;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.config.BridgeConfig;
import dev.pluginhost.serve.endpoint.HttpEndpoint;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import dev.pluginhost.upstream.oauth.Logins;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** What the bridge in a running OpenCode calls. */
final class BridgeRoutes implements HttpRoute.Group {
  private static final int PROTOCOL = 1;
  private static final String SCOPE = "/api/bridge/{scope}";

  private final BridgeScopes scopes;
  private final HttpEndpoint endpoint;
  private final Logins logins;
  private final Environment.Os os;

  @Inject
  BridgeRoutes(BridgeScopes scopes, HttpEndpoint endpoint, Logins logins, Environment environment) {
    this.scopes = scopes;
    this.endpoint = endpoint;
    this.logins = logins;
    this.os = environment.os();
  }

  @Override
  public List<HttpRoute> routes() {
    return ImmutableList.<HttpRoute>builder()
        .add(HttpRoute.of("GET", "/api/bridge", this::list))
        .add(HttpRoute.of("POST", "/api/bridge-login", this::hasLogin))
        .add(HttpRoute.of("PUT", SCOPE, this::register))
        .add(HttpRoute.of("DELETE", SCOPE, this::close))
        .add(HttpRoute.of("GET", SCOPE + "/reports", this::watch))
        .addAll(endpoint.routes(SCOPE + "/mcp/{server}", HttpEndpoint::toolbox))
        .addAll(endpoint.routes(SCOPE + "/plugins", (call, scope) -> scope.pluginToolbox()))
        .build();
  }

  private CompletableFuture<?> list(HttpCall call) {
    ObjectNode body = Json.object();
    ArrayNode open = body.putArray("data");
    scopes
        .directories()
        .forEach(
            (id, directory) ->
                open.addObject().put("scope", id).put("directory", directory.toString()));
    call.respond(HttpStatus.OK_200, body);
    return completedFuture(null);
  }

  /** The URL is in a body, since it may hold a secret. */
  private CompletableFuture<?> hasLogin(HttpCall call) {
    return call.json()
        .thenAccept(
            body ->
                call.respond(
                    HttpStatus.OK_200,
                    Json.object().put("known", Reports.hasLogin(logins, body.path("url")))));
  }

  private CompletableFuture<?> register(HttpCall call) {
    return call.json()
        .thenCompose(body -> scopes.register(idIn(call), registration(body)))
        .thenAccept(report -> call.respond(HttpStatus.OK_200, report));
  }

  private CompletableFuture<?> close(HttpCall call) {
    return scopes.close(idIn(call)).thenRun(() -> call.respond(HttpStatus.NO_CONTENT_204));
  }

  private CompletableFuture<?> watch(HttpCall call) {
    scopes.watch(idIn(call), call);
    return completedFuture(null);
  }

  private BridgeConfig.Registration registration(JsonNode body) {
    if (body.path("protocol").asInt() != PROTOCOL) {
      throw HttpError.badRequest(
          "This host speaks protocol %s to the bridge; run \"plugin-host install opencode\" and restart OpenCode"
              .formatted(PROTOCOL));
    }
    Map<String, String> variables = new HashMap<>();
    objectAt(body, "environment")
        .properties()
        .forEach(variable -> variables.put(variable.getKey(), variable.getValue().asText()));
    return new BridgeConfig.Registration(
        new Environment(variables, directory(body.path("directory").asText()), os),
        objectAt(body, "defaults"),
        objectAt(body, "servers"));
  }

  private static Path directory(String written) {
    try {
      Path directory = Path.of(written);
      if (directory.isAbsolute() && Files.isDirectory(directory)) {
        return directory.toRealPath();
      }
    } catch (IOException | InvalidPathException e) {
      throw HttpError.badRequest("\"directory\" cannot be used: " + Text.of(e));
    }
    throw HttpError.badRequest("\"directory\" must be the absolute path of a directory");
  }

  private static ObjectNode objectAt(JsonNode body, String key) {
    if (body.get(key) instanceof ObjectNode object) {
      return object;
    }
    throw HttpError.badRequest("\"" + key + "\" must be a JSON object");
  }

  private static String idIn(HttpCall call) {
    return call.pathParameter("scope").orElseThrow();
  }
}
