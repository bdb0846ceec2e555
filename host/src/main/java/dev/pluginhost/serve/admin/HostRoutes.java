package dev.pluginhost.serve.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Projects;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** What concerns the host as a whole. */
final class HostRoutes implements HttpRoute.Group {
  private final Projects projects;
  private final Lifecycle lifecycle;

  @Inject
  HostRoutes(Projects projects, Lifecycle lifecycle) {
    this.projects = projects;
    this.lifecycle = lifecycle;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        HttpRoute.of("GET", "/api/project", this::projects),
        HttpRoute.of("POST", "/api/stop", this::stop));
  }

  private CompletableFuture<?> projects(HttpCall call) {
    ObjectNode body = Json.object();
    ArrayNode open = body.putArray("data");
    projects
        .all()
        .forEach(
            listed ->
                open.addObject()
                    .put("directory", listed.project().directory().toString())
                    .put("trusted", listed.trusted())
                    .put("default", listed.own())
                    .put("environment", listed.founder().environmentId())
                    .put("agent", listed.founder().agent().orElse(""))
                    .put("hook", listed.founder().hook()));
    call.respond(HttpStatus.OK_200, body);
    return completedFuture(null);
  }

  private CompletableFuture<?> stop(HttpCall call) {
    call.whenOver(lifecycle::requestStop);
    call.respond(HttpStatus.ACCEPTED_202);
    return completedFuture(null);
  }
}
