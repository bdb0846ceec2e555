package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.protocol.message.Revisions;
import dev.pluginhost.serve.http.EventStream;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpOptions;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** MCP's Streamable HTTP transport, on {@code /mcp} and {@code /mcp/{server}}, in both eras. */
public final class HttpEndpoint implements HttpRoute.Group {
  private static final String SESSION = "Mcp-Session-Id";
  private static final List<String> TRACE_HEADERS = List.of("traceparent", "tracestate", "baggage");

  private final ProjectRequests projects;
  private final AgentProtocol protocol;
  private final Sessions sessions;
  private final Absences absences;
  private final Scheduler scheduler;
  private final Executor executor;

  /** Each session's GET stream, and how to end it. */
  private final Map<AgentSession, Cancellable> streams = new ConcurrentHashMap<>();

  @Inject
  HttpEndpoint(
      ProjectRequests projects,
      AgentProtocol protocol,
      HttpOptions options,
      Scheduler scheduler,
      Executor executor) {
    this.projects = projects;
    this.protocol = protocol;
    this.sessions = new Sessions(options.token());
    this.absences = new Absences(scheduler);
    this.scheduler = scheduler;
    this.executor = executor;
  }

  @Override
  public List<HttpRoute> routes() {
    return Stream.of("/mcp", "/mcp/{server}")
        .flatMap(path -> routes(path, HttpEndpoint::toolbox).stream())
        .map(HttpRoute::forAgents)
        .toList();
  }

  /**
   * The three routes of an endpoint that serves what {@code chosen} picks from a request's scope.
   */
  public List<HttpRoute> routes(String path, BiFunction<HttpCall, Project, Toolbox> chosen) {
    Map<String, BiFunction<HttpCall, Toolbox, CompletableFuture<?>>> handlers =
        ImmutableMap.of("POST", this::post, "GET", this::listen, "DELETE", this::end);
    return handlers.entrySet().stream()
        .map(
            handler ->
                HttpRoute.of(
                    handler.getKey(),
                    path,
                    projects.handler(
                        this::workspaceOf,
                        (call, project) ->
                            handler
                                .getValue()
                                .apply(
                                    call, projects.permitted(call, chosen.apply(call, project))))))
        .map(route -> route.method().equals("POST") ? route.asQuick() : route)
        .toList();
  }

  /** The server that the path names, or else the whole project. */
  public static Toolbox toolbox(HttpCall call, Project project) {
    Toolbox whole =
        call.query("agent").isPresent() ? project.toolbox().behindPrefix() : project.toolbox();
    Toolbox toolbox = call.pathParameter("server").map(project::toolbox).orElse(whole);
    return switch (call.query("tools").orElse("")) {
      case "" -> toolbox;
      case "search" -> toolbox.searching(true);
      case "all" -> toolbox.searching(false);
      default -> throw HttpError.badRequest("\"tools\" must be \"search\" or \"all\"");
    };
  }

  private CompletableFuture<Void> post(HttpCall call, Toolbox toolbox) {
    return call.body()
        .thenCompose(
            bytes -> {
              JsonNode body = parse(bytes);
              return AgentProtocol.needsLists(body)
                  ? completedFuture(body)
                      .thenComposeAsync(same -> serve(call, toolbox, body), executor)
                  : serve(call, toolbox, body);
            });
  }

  private CompletableFuture<Void> serve(HttpCall call, Toolbox toolbox, JsonNode body) {
    addTraceContext(call, body);
    if (ModernMethods.isModern(body)
        || call.header(ModernHeaders.VERSION).filter(Revisions.MODERN::equals).isPresent()) {
      return answerAlone(call, toolbox, body);
    }
    if (!body.path("method").asText().equals("initialize")) {
      return answer(call, sessionOf(call), toolbox, body);
    }
    // An endpoint for a server that does not exist is a 404, not a session.
    CompletableFuture<?> exists =
        toolbox.server().isPresent() ? toolbox.tools() : completedFuture(null);
    return exists.thenCompose(
        found -> {
          String id = sessions.create(call.grant().id(), body.path("params").path("capabilities"));
          call.setHeader(SESSION, id);
          return answer(call, sessions.find(call.grant().id(), id).orElseThrow(), toolbox, body);
        });
  }

  private CompletableFuture<Void> answer(
      HttpCall call, AgentSession session, Toolbox toolbox, JsonNode body) {
    PostResponse response = new PostResponse(call, scheduler, EventStream.KEEP_ALIVE);
    // Without the answer, which would stay in memory beside its unread bytes.
    CompletableFuture<Void> answered = new CompletableFuture<>();
    call.whenOver(() -> absences.onResponseOver(session, response, answered));
    return inWorkspace(call, session, toolbox, body, response)
        .thenAccept(
            answer -> {
              answered.complete(null);
              if (AgentProtocol.expectsAnswer(body)) {
                response.finish(HttpStatus.OK_200, answer);
              } else {
                response.accepted();
              }
            });
  }

  /** No request is served before it is known whose rules and servers apply to it. */
  private CompletableFuture<Optional<JsonNode>> inWorkspace(
      HttpCall call, AgentSession session, Toolbox toolbox, JsonNode body, Outlet outlet) {
    String method = body.path("method").asText();
    if (method.equals("notifications/roots/list_changed") && needsRoots(call, session)) {
      session.workspace.onRootsChanged();
      endStream(session);
    }
    if (!AgentProtocol.expectsAnswer(body)
        || method.equals("initialize")
        || !needsRoots(call, session)) {
      return protocol.handle(session, toolbox, body, outlet);
    }
    CompletableFuture<Project> project =
        askForRoots(session, outlet)
            .thenComposeAsync(
                known -> projects.scopeOf(call, session.workspace.directory()), executor);
    return protocol.handleWhen(project.thenApply(toolbox::in), session, body, outlet);
  }

  private boolean needsRoots(HttpCall call, AgentSession session) {
    return session.capabilities().has("roots") && projects.isAdrift(call);
  }

  private CompletableFuture<Void> askForRoots(AgentSession session, Outlet outlet) {
    return session.workspace.settle(
        () -> session.ask(Backchannel.ROOTS, Json.object(), outlet),
        scheduler,
        () -> endStream(session));
  }

  private Optional<Path> workspaceOf(HttpCall call) {
    return call.header(SESSION)
        .flatMap(id -> sessions.find(call.grant().id(), id))
        .flatMap(session -> session.workspace.directory());
  }

  private void endStream(AgentSession session) {
    streams.getOrDefault(session, Cancellable.NONE).cancel();
  }

  private CompletableFuture<Void> answerAlone(HttpCall call, Toolbox toolbox, JsonNode body) {
    if (body.isArray()) {
      throw refusal(
          HttpStatus.BAD_REQUEST_400,
          JsonRpc.INVALID_REQUEST,
          "Revision " + Revisions.MODERN + " has no batches");
    }
    if (!AgentProtocol.expectsAnswer(body)) {
      call.respond(HttpStatus.ACCEPTED_202);
      return completedFuture(null);
    }
    Optional<Reply> refusal = ModernHeaders.check(call, body, toolbox);
    if (refusal.isPresent()) {
      throw new HttpError(HttpStatus.BAD_REQUEST_400, refusal.get().toResponse(body.path("id")));
    }
    boolean listens = body.path("method").asText().equals(Modern.LISTEN);
    PostResponse response =
        new PostResponse(
            call, scheduler, listens ? EventStream.KEEP_ALIVE : EventStream.CANCELLATION_CHECK);
    CompletableFuture<Reply> reply =
        protocol.handleAlone(call.grant().id(), toolbox, body, response);
    call.cancelWhenOver(reply);
    if (listens) {
      projects.whenMisplaced(
          call,
          toolbox.project(),
          () -> {
            Subscription.announceEveryList(body, response);
            reply.cancel(true);
          });
    }
    return AgentProtocol.responseTo(body, reply)
        .thenAccept(
            answer ->
                response.finish(
                    answer.map(ModernHeaders::statusOf).orElse(HttpStatus.OK_200), answer));
  }

  private CompletableFuture<?> listen(HttpCall call, Toolbox toolbox) {
    AgentSession session = sessionOf(call);
    CompletableFuture<Void> over = new CompletableFuture<>();
    call.whenOver(() -> over.complete(null));
    EventStream stream = call.openEvents(scheduler);
    // An agent opens a second stream because its first is dead, where a notice would be lost.
    Cancellable end = () -> over.complete(null);
    Optional.ofNullable(streams.put(session, end)).ifPresent(Cancellable::cancel);
    boolean lost = session.workspace.isStale() && needsRoots(call, session);
    Cancellable listening = lost ? Cancellable.NONE : session.listen(toolbox, stream::offer);
    if (lost) {
      Futures.whenDone(askForRoots(session, Outlet.of(stream)), end::cancel);
    } else if (session.workspace.isOtherThan(toolbox.project().directory())) {
      end.cancel();
    }
    // The session knows its lists, so the stream that the agent opens next announces what differs.
    projects.whenMisplaced(call, toolbox.project(), end::cancel);
    return over.thenRun(
        () -> {
          listening.cancel();
          streams.remove(session, end);
          stream.close();
          absences.onLeft(session);
        });
  }

  private CompletableFuture<?> end(HttpCall call, Toolbox toolbox) {
    AgentSession session = sessionOf(call);
    sessions.end(call.grant().id(), call.header(SESSION).orElseThrow());
    session.end("The session was ended before the answer came");
    toolbox.endSession(session.id());
    endStream(session);
    call.respond(HttpStatus.OK_200);
    return completedFuture(null);
  }

  private AgentSession sessionOf(HttpCall call) {
    Optional<String> revision =
        call.header(ModernHeaders.VERSION).filter(named -> !Revisions.LEGACY.contains(named));
    if (revision.isPresent()) {
      throw refusal(
          HttpStatus.BAD_REQUEST_400,
          JsonRpc.INVALID_REQUEST,
          "MCP revision "
              + revision.get()
              + " is not one with sessions; those are "
              + Revisions.LEGACY);
    }
    String id =
        call.header(SESSION)
            .orElseThrow(
                () ->
                    refusal(
                        HttpStatus.BAD_REQUEST_400,
                        JsonRpc.INVALID_REQUEST,
                        "The " + SESSION + " header is required; send initialize first"));
    return sessions
        .find(call.grant().id(), id)
        .orElseThrow(
            () -> refusal(HttpStatus.NOT_FOUND_404, JsonRpc.INVALID_REQUEST, "Session not found"));
  }

  /** MCP carries W3C trace context in {@code _meta}, which reaches a server over any transport. */
  private static void addTraceContext(HttpCall call, JsonNode body) {
    if (call.header("traceparent").isPresent()
        && body.get("params") instanceof ObjectNode params
        && !params.path("_meta").has("traceparent")) {
      ObjectNode context = Json.object();
      TRACE_HEADERS.forEach(name -> call.header(name).ifPresent(value -> context.put(name, value)));
      params.setAll(Modern.withMeta(params, context));
    }
  }

  private static JsonNode parse(byte[] bytes) {
    JsonNode body;
    try {
      body = Json.parse(bytes);
    } catch (IOException e) {
      throw refusal(
          HttpStatus.BAD_REQUEST_400,
          JsonRpc.PARSE_ERROR,
          "The body is not JSON: " + Json.reason(e));
    }
    if (!AgentProtocol.isWellFormed(body)) {
      throw refusal(
          HttpStatus.BAD_REQUEST_400,
          JsonRpc.INVALID_REQUEST,
          "The body is not a JSON-RPC message");
    }
    return body;
  }

  private static HttpError refusal(int status, int code, String message) {
    return new HttpError(status, JsonRpc.error(NullNode.getInstance(), code, message));
  }
}
