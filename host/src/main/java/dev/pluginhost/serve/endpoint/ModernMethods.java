package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.protocol.message.Revisions;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The requests of an agent on revision 2026-07-28. {@code session} is set where the transport
 * itself is a conversation.
 */
record ModernMethods(
    String sessionId, Optional<AgentSession> session, Toolbox toolbox, ParkedCalls parked) {
  private static final Set<String> REMOVED =
      Set.of(
          "initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe");

  static boolean isModern(JsonNode request) {
    return request.path("params").path("_meta").has(Modern.VERSION)
        || request.path("method").asText().equals(Modern.DISCOVER);
  }

  /** What is wrong with the {@code _meta} that every request must have. */
  static Optional<Reply> checkMeta(ObjectNode params) {
    JsonNode meta = params.path("_meta");
    if (!meta.path(Modern.VERSION).isTextual() || !meta.path(Modern.CAPABILITIES).isObject()) {
      return Optional.of(
          Reply.fault(
              JsonRpc.INVALID_PARAMS,
              "params._meta needs " + Modern.VERSION + " and " + Modern.CAPABILITIES));
    }
    String requested = meta.path(Modern.VERSION).asText();
    if (requested.equals(Revisions.MODERN)) {
      return Optional.empty();
    }
    ObjectNode error =
        Json.object()
            .put("code", Modern.UNSUPPORTED_VERSION)
            .put("message", "Unsupported protocol version");
    error.putObject("data").put("requested", requested).set("supported", supportedVersions());
    return Optional.of(new Reply.Fault(error));
  }

  CompletableFuture<Reply> answer(JsonNode id, String method, ObjectNode params, Outlet outlet) {
    Optional<Reply> malformed = checkMeta(params);
    return malformed.isPresent()
        ? completedFuture(malformed.get())
        : Futures.map(
            dispatch(id, method, params, outlet), reply -> inModernShape(method, params, reply));
  }

  private CompletableFuture<Reply> dispatch(
      JsonNode id, String method, ObjectNode params, Outlet outlet) {
    Optional<ListKind> list = ListKind.listedBy(method);
    if (list.isPresent()) {
      return Futures.map(
          toolbox.list(list.get()), table -> CommonMethods.listResult(list.get(), table));
    }
    if (REMOVED.contains(method)) {
      return completedFuture(
          Reply.fault(
              JsonRpc.METHOD_NOT_FOUND, "Revision " + Revisions.MODERN + " has no " + method));
    }
    return switch (method) {
      case Modern.DISCOVER ->
          Futures.map(
              CommonMethods.greeting(toolbox, params.path("_meta").path(Modern.CLIENT_INFO)),
              ModernMethods::discovery);
      case Modern.LISTEN ->
          new Subscription(id, toolbox, sessionId, outlet).open(params.path("notifications"));
      default ->
          params.has("requestState")
              ? parked.resume(sessionId, method, params, outlet)
              : begin(method, params, outlet);
    };
  }

  private CompletableFuture<Reply> begin(String method, ObjectNode params, Outlet outlet) {
    StatelessCall call = new StatelessCall(method, params, outlet, sessionId, session, parked);
    ObjectNode plain =
        Modern.withoutMeta(
            params, Modern.VERSION, Modern.CAPABILITIES, Modern.CLIENT_INFO, Modern.LOG_LEVEL);
    return call.run(() -> CommonMethods.forward(toolbox, method, plain, call));
  }

  private static Reply discovery(ObjectNode greeting) {
    // Tasks moved from the core to an extension with other methods.
    greeting.withObjectProperty("capabilities").remove("tasks");
    return new Reply.Result(greeting.set("supportedVersions", supportedVersions()));
  }

  private static ArrayNode supportedVersions() {
    ArrayNode versions = Json.array().add(Revisions.MODERN);
    Revisions.LEGACY.forEach(versions::add);
    return versions;
  }

  static Reply inModernShape(String method, ObjectNode params, Reply reply) {
    if (reply instanceof Reply.Fault fault) {
      if (fault.code() != Modern.LEGACY_RESOURCE_NOT_FOUND || !method.equals("resources/read")) {
        return fault;
      }
      ObjectNode error = fault.error().deepCopy().put("code", JsonRpc.INVALID_PARAMS);
      error.putIfAbsent("data", Json.object().set("uri", params.path("uri")));
      return new Reply.Fault(error);
    }
    JsonNode value = ((Reply.Result) reply).value();
    ObjectNode result =
        Modern.withMeta(
            value instanceof ObjectNode fields ? fields : Json.object(),
            Json.object().set(Modern.SERVER_INFO, HostIdentity.info()));
    result.putIfAbsent("resultType", TextNode.valueOf("complete"));
    boolean cacheable =
        ListKind.listedBy(method).isPresent()
            || method.equals("resources/read")
            || method.equals(Modern.DISCOVER);
    if (cacheable && result.path("resultType").asText().equals("complete")) {
      // What the host shows depends on the token, and may change at any moment.
      result.putIfAbsent("ttlMs", LongNode.valueOf(0));
      result.put("cacheScope", "private");
    }
    return new Reply.Result(result);
  }
}
