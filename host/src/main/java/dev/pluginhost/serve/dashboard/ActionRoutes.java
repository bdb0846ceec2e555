package dev.pluginhost.serve.dashboard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.eclipse.jetty.http.HttpStatus;

/** What the page's buttons and its form do. None of it can add a server or change a command. */
final class ActionRoutes implements HttpRoute.Group {
  private final Scopes scopes;

  @Inject
  ActionRoutes(Scopes scopes) {
    this.scopes = scopes;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        scopes.route("GET", "/tools", ActionRoutes::tools),
        scopes.route("POST", "/tools/{tool}", ActionRoutes::call),
        command("connect", (project, server) -> server.connect()),
        command("restart", (project, server) -> server.restart()),
        command("disconnect", Project::disconnect));
  }

  private static CompletableFuture<?> tools(HttpCall call, Project project, ProjectView view) {
    call.respond(HttpStatus.OK_200, view.tables().all().listed());
    return completedFuture(null);
  }

  /** Rules and hooks apply as they do to an agent. */
  private static CompletableFuture<?> call(HttpCall call, Project project, ProjectView view) {
    return call.json()
        .thenCompose(
            arguments -> {
              if (!arguments.isObject()) {
                throw HttpError.badRequest("The arguments must be a JSON object");
              }
              ObjectNode params =
                  Json.object()
                      .put("name", call.pathParameter("tool").orElseThrow())
                      .set("arguments", arguments);
              return project.toolbox().call(params, Caller.unattended("dashboard"));
            })
        .thenAccept(reply -> call.respond(HttpStatus.OK_200, resultOf(reply)));
  }

  private static JsonNode resultOf(Reply reply) {
    return reply instanceof Reply.Fault fault
        ? Reply.toolErrorResult(fault.message())
        : ((Reply.Result) reply).value();
  }

  private HttpRoute command(
      String verb, BiFunction<Project, ManagedServer, CompletableFuture<?>> action) {
    return scopes.route(
        "POST",
        "/servers/{server}/" + verb,
        (call, project, view) ->
            action
                .apply(project, Scopes.serverIn(call, view).server())
                .thenRun(() -> call.respond(HttpStatus.NO_CONTENT_204)));
  }
}
