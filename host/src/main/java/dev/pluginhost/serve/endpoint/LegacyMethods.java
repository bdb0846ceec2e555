package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Revisions;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The requests of an agent that opened with {@code initialize}. */
record LegacyMethods(AgentSession session, Toolbox toolbox) {
  private static final Reply EMPTY = new Reply.Result(Json.object());

  CompletableFuture<Reply> answer(String method, ObjectNode params, Outlet outlet) {
    Optional<ListKind> list = ListKind.listedBy(method);
    if (list.isPresent()) {
      CompletableFuture<ToolTable> table = toolbox.list(list.get());
      Futures.whenDone(
          table,
          listed -> session.lists.note(list.get(), listed),
          refused -> session.lists.noteRefusal(list.get()));
      return Futures.map(table, listed -> CommonMethods.listResult(list.get(), listed));
    }
    return switch (method) {
      case "initialize" -> initialize(params);
      case "ping" -> completedFuture(EMPTY);
      case "logging/setLevel" -> setLevel(params);
      case "resources/subscribe" -> subscribe(params.path("uri").asText());
      case "resources/unsubscribe" -> unsubscribe(params.path("uri").asText());
      default ->
          Futures.map(
              CommonMethods.forward(
                  toolbox, method, params, new SessionCaller(session, params, outlet)),
              LegacyMethods::withStructuredObject);
    };
  }

  private CompletableFuture<Reply> initialize(ObjectNode params) {
    session.declare(
        params.get("capabilities") instanceof ObjectNode declared ? declared : Json.object());
    String offered = params.path("protocolVersion").asText();
    return Futures.map(
        CommonMethods.greeting(toolbox, params.path("clientInfo")),
        result -> {
          session.lists.noteAll(toolbox);
          return new Reply.Result(
              result
                  .put(
                      "protocolVersion",
                      Revisions.LEGACY.contains(offered) ? offered : Revisions.LATEST)
                  .set("serverInfo", HostIdentity.info()));
        });
  }

  private CompletableFuture<Reply> setLevel(ObjectNode params) {
    Optional<LogLevel> level = LogLevel.of(params.path("level"));
    if (level.isEmpty()) {
      return completedFuture(Reply.fault(JsonRpc.INVALID_PARAMS, "\"level\" is not a log level"));
    }
    session.setLogLevel(level.get());
    return toolbox.relayLogs(
        session.id(), level.get(), session::tell, session.wish(AgentSession.LOGS));
  }

  private CompletableFuture<Reply> subscribe(String uri) {
    if (uri.isEmpty() || session.wishCount() >= AgentSession.MAX_SUBSCRIPTIONS) {
      return completedFuture(
          Reply.fault(
              JsonRpc.INVALID_PARAMS,
              uri.isEmpty()
                  ? "\"uri\" is missing"
                  : "The limit of "
                      + AgentSession.MAX_SUBSCRIPTIONS
                      + " subscriptions is reached"));
    }
    return toolbox.subscribe(session.id(), uri, session::tell, session.wish(uri));
  }

  private CompletableFuture<Reply> unsubscribe(String uri) {
    if (!uri.isEmpty()) {
      session.endWish(uri);
    }
    return completedFuture(EMPTY);
  }

  /** A modern server may give any JSON value, where a legacy agent accepts only an object. */
  private static Reply withStructuredObject(Reply reply) {
    if (reply instanceof Reply.Result result
        && result.value() instanceof ObjectNode fields
        && fields.hasNonNull("structuredContent")
        && !fields.path("structuredContent").isObject()) {
      ObjectNode copy = Json.object().setAll(fields);
      return new Reply.Result(
          copy.set(
              "structuredContent", Json.object().set("result", fields.path("structuredContent"))));
    }
    return reply;
  }
}
