package dev.pluginhost.serve.conversation;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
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
import dev.pluginhost.serve.http.HttpError;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Lets another agent put its own calls and prompts to a project's hooks. No tool is executed. */
public final class HookQuestions {
  /** Tells when the agent's requests would come to be given another project. */
  @FunctionalInterface
  public interface Placement {
    Cancellable watch(Runnable onMisplaced);
  }

  private record Request(
      JsonNode body, Project project, Placement placement, Arrival arrival, ProjectView view) {
    String text(String field) {
      return body.path(field).asText("");
    }

    Optional<String> callId() {
      return Optional.ofNullable(body.path("callID").textValue());
    }
  }

  private interface Answer extends Function<Request, CompletableFuture<ObjectNode>> {}

  private interface Turn extends BiFunction<Request, Conversation, CompletableFuture<ObjectNode>> {}

  private final Conversations conversations;
  private final Map<String, Answer> answers =
      Map.of(
          "before", this::before,
          "after", within(HookQuestions::after),
          "prompt", within(HookQuestions::prompt),
          "idle", within(HookQuestions::idle),
          "compacting", within(HookQuestions::compacting),
          "compacted", within(HookQuestions::compacted),
          "end", this::end);

  @Inject
  HookQuestions(Conversations conversations) {
    this.conversations = conversations;
  }

  Set<String> names() {
    return answers.keySet();
  }

  /** Cancelling the answer stops the hooks. */
  public CompletableFuture<ObjectNode> ask(
      String name, JsonNode body, Project project, Placement placement) {
    Answer answer = requireNonNull(answers.get(name), name);
    Arrival arrival =
        new Arrival(project, Caller.unattended(body.path("sessionID").asText("hooks")));
    CompletableFuture<ObjectNode> outcome =
        Futures.then(
            project.view(),
            view -> answer.apply(new Request(body, project, placement, arrival, view)));
    CompletableFuture<ObjectNode> answered =
        outcome.exceptionallyCompose(
            failure ->
                Futures.unwrap(failure) instanceof ChatHooks.RefusalException refusal
                    ? completedFuture(block(Text.of(refusal)))
                    : CompletableFuture.failedFuture(failure));
    Futures.whenCancelled(answered, () -> outcome.cancel(true));
    return answered;
  }

  /** The conversation that the hooks of this process last spoke of, if it is still open. */
  public Optional<String> conversationOf(long pid) {
    return conversations.latestOf(pid);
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
        ? within(HookQuestions::beforeWithin).apply(request)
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

  private static Conversations.Identity identity(Request request) {
    JsonNode session = request.body().path("sessionID");
    if (!session.isTextual() || session.asText().isEmpty()) {
      throw HttpError.badRequest("\"sessionID\" must name the conversation");
    }
    JsonNode pid = request.body().path("pid");
    return new Conversations.Identity(
        session.asText(),
        pid.isIntegralNumber() ? ProcessHandle.of(pid.asLong()) : Optional.empty(),
        request.body().path("gated").asBoolean(),
        request.placement());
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
