package dev.pluginhost.serve.conversation;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.plugin.ChatHooks;
import dev.pluginhost.plugin.hooks.Verdict;
import dev.pluginhost.project.Arrival;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.TrackedCaller;
import dev.pluginhost.serve.endpoint.ProjectRequests;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;

/** Lets another agent put its own calls and prompts to a project's hooks. No tool is executed. */
final class HookRoutes implements HttpRoute.Group {
  private record Request(
      HttpCall call, JsonNode body, Project project, Arrival arrival, ProjectView view) {
    String text(String field) {
      return body.path(field).asText("");
    }

    Optional<String> callId() {
      return Optional.ofNullable(body.path("callID").textValue());
    }
  }

  private interface Answer extends Function<Request, CompletableFuture<ObjectNode>> {}

  private interface Turn extends BiFunction<Request, Conversation, CompletableFuture<ObjectNode>> {}

  private final ProjectRequests projects;
  private final Conversations conversations;

  @Inject
  HookRoutes(ProjectRequests projects, Conversations conversations) {
    this.projects = projects;
    this.conversations = conversations;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        route("before", this::before),
        route("after", within(HookRoutes::after)),
        route("prompt", within(HookRoutes::prompt)),
        route("idle", within(HookRoutes::idle)),
        route("compacting", within(HookRoutes::compacting)),
        route("compacted", within(HookRoutes::compacted)),
        route("end", this::end));
  }

  private HttpRoute route(String name, Answer answer) {
    return HttpRoute.of(
        "POST",
        "/api/hooks/" + name,
        projects.handler((call, project) -> serve(call, project, answer)));
  }

  private static CompletableFuture<?> serve(HttpCall call, Project project, Answer answer) {
    CompletableFuture<ObjectNode> outcome =
        Futures.then(
            call.json(),
            body -> {
              Caller caller = Caller.unattended(body.path("sessionID").asText("hooks"));
              Arrival arrival = new Arrival(project, caller);
              return Futures.then(
                  project.view(),
                  view -> answer.apply(new Request(call, body, project, arrival, view)));
            });
    call.whenOver(() -> outcome.cancel(true));
    return outcome
        .exceptionallyCompose(
            failure ->
                Futures.unwrap(failure) instanceof ChatHooks.RefusalException refusal
                    ? completedFuture(block(Text.of(refusal)))
                    : CompletableFuture.failedFuture(failure))
        .thenAccept(json -> call.respond(HttpStatus.OK_200, json));
  }

  private Answer within(Turn turn) {
    return request ->
        Futures.then(
            conversations.join(identity(request), request.project(), request.view().hooks()),
            conversation -> turn.apply(request, conversation));
  }

  /** A script that only tries the hooks names no process, and begins no conversation. */
  private CompletableFuture<ObjectNode> before(Request request) {
    return request.body().has("pid")
        ? within(HookRoutes::beforeWithin).apply(request)
        : check(request, invocation(request, request.callId()), allowed -> {});
  }

  private static CompletableFuture<ObjectNode> beforeWithin(
      Request request, Conversation conversation) {
    if (request.callId().isPresent()) {
      return check(request, invocation(request, request.callId()), allowed -> {});
    }
    String id = "call_" + UUID.randomUUID();
    return check(
        request,
        invocation(request, Optional.of(id)),
        allowed -> conversation.unnamedCalls.allowed(allowed, id));
  }

  private static CompletableFuture<ObjectNode> check(
      Request request, Invocation invocation, Consumer<Invocation> onAllowed) {
    return Futures.map(
        request.view().hooks().check(invocation),
        verdict -> {
          if (!(verdict instanceof Verdict.Allow allow)) {
            return block(((Verdict.Block) verdict).reason());
          }
          onAllowed.accept(allow.invocation());
          return Json.object().put("decision", "allow").set("args", allow.invocation().arguments());
        });
  }

  private static CompletableFuture<ObjectNode> after(Request request, Conversation conversation) {
    Optional<String> id =
        request
            .callId()
            .or(
                () ->
                    conversation.unnamedCalls.finished(
                        request.text("tool"), request.body().path("args")));
    Invocation invocation = invocation(request, id);
    boolean failed = request.body().path("isError").asBoolean();
    JsonNode file = invocation.arguments().path("filePath");
    if (!failed && file.isTextual() && List.of("edit", "write").contains(invocation.tool())) {
      conversation.edited(file.asText());
    }
    ObjectNode result = Json.object().put("isError", failed);
    result.putArray("content").addObject().put("type", "text").put("text", request.text("output"));
    if (request.body().get("metadata") instanceof ObjectNode metadata) {
      result.putObject("_meta").putObject("dev.pluginhost/details").set("metadata", metadata);
    }
    return Futures.map(
        request.view().hooks().review(invocation, new Reply.Result(result)),
        reviewed -> {
          String output = textOf(((Reply.Result) reviewed).value());
          return output.equals(request.text("output"))
              ? Json.object()
              : Json.object().put("output", output);
        });
  }

  private static CompletableFuture<ObjectNode> prompt(Request request, Conversation conversation) {
    boolean remembers = request.body().path("remembers").asBoolean();
    return context(conversation.prompt(request.text("text"), request.text("model"), remembers));
  }

  private static CompletableFuture<ObjectNode> idle(Request request, Conversation conversation) {
    conversation.idle();
    return completedFuture(Json.object());
  }

  private static CompletableFuture<ObjectNode> compacting(
      Request request, Conversation conversation) {
    boolean heard = request.body().path("heard").asBoolean();
    return context(conversation.compacting(request.text("model"), heard));
  }

  private static CompletableFuture<ObjectNode> compacted(
      Request request, Conversation conversation) {
    return context(conversation.compacted(request.text("model")));
  }

  private CompletableFuture<ObjectNode> end(Request request) {
    conversations.end(identity(request).session());
    return completedFuture(Json.object());
  }

  private Conversations.Identity identity(Request request) {
    JsonNode session = request.body().path("sessionID");
    if (!session.isTextual() || session.asText().isEmpty()) {
      throw HttpError.badRequest("\"sessionID\" must name the conversation");
    }
    JsonNode pid = request.body().path("pid");
    return new Conversations.Identity(
        session.asText(),
        pid.isIntegralNumber() ? ProcessHandle.of(pid.asLong()) : Optional.empty(),
        request.body().path("gated").asBoolean(),
        action -> projects.watchPlacement(request.call(), request.project(), action));
  }

  private static Invocation invocation(Request request, Optional<String> callId) {
    JsonNode body = request.body();
    JsonNode tool = body.path("tool");
    JsonNode arguments = body.hasNonNull("args") ? body.path("args") : Json.object();
    if (!tool.isTextual() || tool.asText().isEmpty()) {
      throw HttpError.badRequest("\"tool\" must be the name of a tool");
    }
    if (!arguments.isObject()) {
      throw HttpError.badRequest("\"args\" must be a JSON object");
    }
    Caller caller = request.arrival().forTool(tool.asText(), request.view());
    ObjectNode params = Json.object().put("name", tool.asText()).set("arguments", arguments);
    if (callId.isPresent()) {
      caller = new TrackedCaller(caller, caller.deadline().orElseThrow(), callId.get());
    }
    return new Invocation(
        tool.asText(), params, caller, request.view().permissions().approverFor(caller));
  }

  private static ObjectNode block(String reason) {
    return Json.object().put("decision", "block").put("reason", reason);
  }

  private static CompletableFuture<ObjectNode> context(CompletableFuture<List<String>> texts) {
    return Futures.map(
        texts,
        all ->
            Json.object()
                .put(
                    "context",
                    all.stream()
                        .map(String::strip)
                        .filter(text -> !text.isEmpty())
                        .collect(joining("\n\n"))));
  }

  private static String textOf(JsonNode result) {
    return result
        .path("content")
        .valueStream()
        .filter(part -> part.path("text").isTextual())
        .map(part -> part.path("text").asText())
        .collect(joining("\n\n"));
  }
}
