package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.hooks.Verdict;
import dev.pluginhost.project.Arrival;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** Lets another agent put its own calls to a project's before-hooks. Nothing is executed. */
final class HookRoutes implements HttpRoute.Group {
  private final ProjectRequests projects;

  @Inject
  HookRoutes(ProjectRequests projects) {
    this.projects = projects;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(HttpRoute.of("POST", "/api/hooks/before", projects.handler(HookRoutes::before)));
  }

  private static CompletableFuture<?> before(HttpCall call, Project project) {
    CompletableFuture<Verdict> verdict =
        Futures.then(
            call.json(),
            body -> {
              Caller caller = Caller.unattended(body.path("sessionID").asText("hooks"));
              Arrival arrival = new Arrival(project, caller);
              return Futures.then(
                  project.view(), view -> view.hooks().check(invocation(body, arrival, view)));
            });
    call.whenOver(() -> verdict.cancel(true));
    return verdict.thenAccept(outcome -> call.respond(HttpStatus.OK_200, toJson(outcome)));
  }

  private static Invocation invocation(JsonNode body, Arrival arrival, ProjectView view) {
    JsonNode tool = body.path("tool");
    JsonNode arguments = body.hasNonNull("args") ? body.path("args") : Json.object();
    if (!tool.isTextual() || tool.asText().isEmpty()) {
      throw HttpError.badRequest("\"tool\" must be the name of a tool");
    }
    if (!arguments.isObject()) {
      throw HttpError.badRequest("\"args\" must be a JSON object");
    }
    Caller caller = arrival.forTool(tool.asText(), view);
    ObjectNode params = Json.object().put("name", tool.asText()).set("arguments", arguments);
    return new Invocation(tool.asText(), params, caller, view.permissions().approverFor(caller));
  }

  private static ObjectNode toJson(Verdict verdict) {
    if (verdict instanceof Verdict.Allow allow) {
      return Json.object().put("decision", "allow").set("args", allow.invocation().arguments());
    }
    return Json.object().put("decision", "block").put("reason", ((Verdict.Block) verdict).reason());
  }
}
