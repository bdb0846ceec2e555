package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Project;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.eclipse.jetty.http.HttpStatus;

/** The status of a project's servers, and the commands for one of them. */
final class ServerRoutes implements HttpRoute.Group {
  private static final String SERVER = "/api/experimental/mcp/{server}";

  private final ProjectRequests projects;

  @Inject
  ServerRoutes(ProjectRequests projects) {
    this.projects = projects;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        HttpRoute.of("GET", "/api/mcp", projects.handler(ServerRoutes::list)),
        HttpRoute.of("GET", SERVER + "/logs", projects.handler(ServerRoutes::logs)),
        command("connect", (project, server) -> server.connect()),
        command("restart", (project, server) -> server.restart()),
        command("disconnect", Project::disconnect),
        HttpRoute.of("PUT", SERVER, projects.handler(ServerRoutes::put)),
        HttpRoute.of(
            "DELETE",
            SERVER,
            projects.handler(
                (call, project) -> noContent(call, project.removeServer(nameIn(call))))));
  }

  private static CompletableFuture<?> list(HttpCall call, Project project) {
    boolean wait = call.query("wait").filter("true"::equals).isPresent();
    return (wait ? project.caughtUp() : project.view())
        .thenAccept(
            view ->
                Located.respond(
                    call,
                    project,
                    Json.array()
                        .addAll(view.servers().keySet().stream().map(view::describe).toList())));
  }

  private static CompletableFuture<?> logs(HttpCall call, Project project) {
    return serverIn(call, project)
        .thenAccept(
            server ->
                Located.respond(
                    call,
                    project,
                    Json.array().addAll(Lists.transform(server.output(), TextNode::valueOf))));
  }

  private static CompletableFuture<?> put(HttpCall call, Project project) {
    return call.json()
        .thenCompose(
            body -> {
              if (!body.path("config").isObject()) {
                throw HttpError.badRequest(
                    "The body must be {\"config\": {...}}, with a server's entry");
              }
              return noContent(call, project.putServer(nameIn(call), body.path("config")));
            });
  }

  /** As in OpenCode, a connect that fails is still a 204; the status tells. */
  private HttpRoute command(
      String verb, BiFunction<Project, ManagedServer, CompletableFuture<?>> action) {
    return HttpRoute.of(
        "POST",
        SERVER + "/" + verb,
        projects.handler(
            (call, project) ->
                serverIn(call, project)
                    .thenCompose(server -> noContent(call, action.apply(project, server)))));
  }

  private static CompletableFuture<ManagedServer> serverIn(HttpCall call, Project project) {
    String name = nameIn(call);
    return project
        .viewWhen(
            view ->
                !view.contributions().loading()
                    || (view.servers().containsKey(name) && !view.awaitingPlugins().contains(name)))
        .thenApply(view -> view.server(name).server());
  }

  private static String nameIn(HttpCall call) {
    return call.pathParameter("server").orElseThrow();
  }

  private static CompletableFuture<Void> noContent(HttpCall call, CompletableFuture<?> work) {
    return work.thenRun(() -> call.respond(HttpStatus.NO_CONTENT_204));
  }
}
