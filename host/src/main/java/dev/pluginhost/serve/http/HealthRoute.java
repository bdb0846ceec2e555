package dev.pluginhost.serve.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** Liveness, and the host's proof to a local client that it knows the token. */
final class HealthRoute implements HttpRoute.Group {
  private final AccessToken token;

  @Inject
  HealthRoute(HttpOptions options) {
    token = options.token();
  }

  @Override
  public List<HttpRoute> routes() {
    return HttpRoute.probe("/health", this::health);
  }

  private CompletableFuture<?> health(HttpCall call) {
    ObjectNode body = Json.object().put("status", "ok");
    call.query("challenge")
        .ifPresent(challenge -> body.put("proof", token.proof(call.localPort(), challenge)));
    call.respond(HttpStatus.OK_200, body);
    return completedFuture(null);
  }
}
