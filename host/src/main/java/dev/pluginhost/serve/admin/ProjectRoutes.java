package dev.pluginhost.serve.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;

/** A project's plugins and config, and the requests that its servers and plugins serve. */
final class ProjectRoutes implements HttpRoute.Group {
  /** Checks a request at once, and gives what sends it on. */
  @FunctionalInterface
  private interface Question {
    Function<Toolbox, CompletableFuture<Reply>> from(HttpCall call, JsonNode body);
  }

  private final ProjectRequests projects;
  private final Scheduler scheduler;

  @Inject
  ProjectRoutes(ProjectRequests projects, Scheduler scheduler) {
    this.projects = projects;
    this.scheduler = scheduler;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        HttpRoute.of("GET", "/api/plugin", projects.handler(ProjectRoutes::plugins)),
        HttpRoute.of("GET", "/api/config", projects.handler(ProjectRoutes::config)),
        asking("/api/tool/{tool}", ProjectRoutes::callTool),
        asking("/api/prompt/{prompt}", ProjectRoutes::getPrompt),
        asking("/api/resource/read", ProjectRoutes::readResource));
  }

  private static CompletableFuture<?> plugins(HttpCall call, Project project) {
    String wait = call.query("wait").orElse("");
    boolean forLoads = wait.equals("true");
    return (forLoads || wait.equals("edits") ? project.caughtUp() : project.view())
        .thenCompose(now -> project.viewWhen(view -> !forLoads || !view.contributions().loading()))
        .thenAccept(
            view ->
                Located.respond(
                    call,
                    project,
                    Json.array()
                        .addAll(Lists.transform(view.plugins().statuses(), PluginStatus::toJson))));
  }

  private static CompletableFuture<?> config(HttpCall call, Project project) {
    return project
        .view()
        .thenAcceptBoth(
            project.reportConfig(),
            (view, values) -> {
              ObjectNode body = Located.of(project, values);
              view.problems().warnings().forEach(body.putArray("warnings")::add);
              view.problems().rejectedEdit().ifPresent(fault -> body.put("error", fault));
              call.respond(HttpStatus.OK_200, body);
            });
  }

  private HttpRoute asking(String path, Question question) {
    return HttpRoute.of(
        "POST",
        path,
        projects.handler(
            (call, project) ->
                call.json().thenCompose(body -> ask(call, project, question.from(call, body)))));
  }

  private CompletableFuture<Void> ask(
      HttpCall call, Project project, Function<Toolbox, CompletableFuture<Reply>> send) {
    CompletableFuture<Reply> reply =
        Futures.then(project.caughtUp(), view -> send.apply(project.toolbox()));
    call.cancelWhenOver(reply);
    return call.header("Accept").filter("text/event-stream"::equals).isPresent()
        ? respondByEvent(call, project, reply)
        : reply.thenAccept(known -> respond(call, project, known));
  }

  private static Function<Toolbox, CompletableFuture<Reply>> callTool(
      HttpCall call, JsonNode arguments) {
    ObjectNode params = paramsOf(call.pathParameter("tool").orElseThrow(), arguments);
    return toolbox -> toolbox.call(params, admin());
  }

  private static Function<Toolbox, CompletableFuture<Reply>> getPrompt(
      HttpCall call, JsonNode arguments) {
    ObjectNode params = paramsOf(call.pathParameter("prompt").orElseThrow(), arguments);
    return toolbox -> toolbox.request("prompts/get", params, admin());
  }

  private static Function<Toolbox, CompletableFuture<Reply>> readResource(
      HttpCall call, JsonNode body) {
    if (!body.path("uri").isTextual()) {
      throw HttpError.badRequest("The body must be {\"uri\": \"...\"}");
    }
    ObjectNode params = Json.object().set("uri", body.path("uri"));
    return toolbox -> toolbox.request("resources/read", params, admin());
  }

  private static Caller admin() {
    return Caller.unattended("admin");
  }

  private static ObjectNode paramsOf(String name, JsonNode arguments) {
    if (!arguments.isObject() && !arguments.isMissingNode()) {
      throw HttpError.badRequest("The arguments must be a JSON object");
    }
    return Json.object()
        .put("name", name)
        .set("arguments", arguments.isObject() ? arguments : Json.object());
  }

  private static void respond(HttpCall call, Project project, Reply reply) {
    if (reply instanceof Reply.Fault fault) {
      throw HttpError.badRequest(fault.message());
    }
    call.respond(HttpStatus.OK_200, bodyOf(project, reply));
  }

  private static ObjectNode bodyOf(Project project, Reply reply) {
    ObjectNode body =
        reply instanceof Reply.Fault fault
            ? Json.object().put("message", fault.message())
            : Located.of(project, ((Reply.Result) reply).value());
    if (reply instanceof Reply.Fault fault && fault.error().hasNonNull("data")) {
      body.set("details", fault.error().path("data"));
    }
    project
        .lastView()
        .map(ProjectView::editsNotInService)
        .filter(edits -> !edits.isEmpty())
        .ifPresent(edits -> edits.forEach(body.putArray("warnings")::add));
    return body;
  }

  /** Only on a stream does the host notice that its client has gone, which cancels the call. */
  private CompletableFuture<Void> respondByEvent(
      HttpCall call, Project project, CompletableFuture<Reply> reply) {
    EventStream stream = call.openEvents(scheduler, EventStream.CANCELLATION_CHECK);
    return reply
        .exceptionally(
            failure -> Reply.fault(JsonRpc.INTERNAL_ERROR, Text.of(Futures.unwrap(failure))))
        .thenAccept(known -> stream.send(bodyOf(project, known)))
        .whenComplete((sent, failure) -> stream.close());
  }
}
