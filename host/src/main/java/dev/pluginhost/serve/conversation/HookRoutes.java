package dev.pluginhost.serve.conversation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.project.Project;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/** A route for each of the {@link HookQuestions}. */
final class HookRoutes implements HttpRoute.Group {
  private final ProjectRequests projects;
  private final HookQuestions questions;

  @Inject
  HookRoutes(ProjectRequests projects, HookQuestions questions) {
    this.projects = projects;
    this.questions = questions;
  }

  @Override
  public List<HttpRoute> routes() {
    return questions.names().stream().sorted().map(this::route).toList();
  }

  private HttpRoute route(String name) {
    return HttpRoute.of(
        "POST",
        "/api/hooks/" + name,
        projects.handler((call, project) -> serve(name, call, project)));
  }

  private CompletableFuture<?> serve(String name, HttpCall call, Project project) {
    HookQuestions.Placement placement = action -> projects.watchPlacement(call, project, action);
    CompletableFuture<ObjectNode> answer =
        Futures.then(call.json(), body -> questions.ask(name, body, project, placement));
    call.cancelWhenOver(answer);
    return answer.thenAccept(json -> call.respond(HttpStatus.OK_200, json));
  }
}
