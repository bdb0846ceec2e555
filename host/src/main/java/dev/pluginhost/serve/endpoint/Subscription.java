package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One {@code subscriptions/listen} request, which stays open until the agent cancels it. */
final class Subscription {
  private final JsonNode id;
  private final Toolbox toolbox;
  private final String sessionId;
  private final Outlet outlet;
  private final CompletableFuture<Reply> ended = new CompletableFuture<>();
  private volatile boolean acknowledged;

  Subscription(JsonNode id, Toolbox toolbox, String sessionId, Outlet outlet) {
    this.id = id;
    this.toolbox = toolbox;
    this.sessionId = sessionId;
    this.outlet = outlet;
  }

  CompletableFuture<Reply> open(JsonNode filter) {
    List<String> uris =
        filter
            .path("resourceSubscriptions")
            .valueStream()
            .map(JsonNode::asText)
            .distinct()
            .toList();
    if (uris.size() > AgentSession.MAX_SUBSCRIPTIONS) {
      return completedFuture(
          Reply.fault(
              JsonRpc.INVALID_PARAMS,
              "There are more subscriptions than the limit of " + AgentSession.MAX_SUBSCRIPTIONS));
    }
    Map<String, CompletableFuture<Reply>> resources =
        Maps.toMap(uris, uri -> toolbox.subscribe(sessionId, uri, this::tell, ended));
    CompletableFuture<?> ready =
        CompletableFuture.allOf(resources.values().toArray(CompletableFuture<?>[]::new))
            .thenCompose(all -> toolbox.tools());
    Futures.whenDone(ready, known -> acknowledge(filter, resources), ended::completeExceptionally);
    return ended;
  }

  /** For a subscription that is about to be ended, since the next knows nothing of its lists. */
  static void announceEveryList(JsonNode request, Outlet outlet) {
    kindsIn(request.at("/params/notifications")).stream()
        .map(ListKind::changeNotification)
        .distinct()
        .forEach(method -> outlet.send(tagged(request.path("id"), method, Json.object())));
  }

  private static List<ListKind> kindsIn(JsonNode filter) {
    return Arrays.stream(ListKind.values())
        .filter(kind -> filter.path(kind.changeFilter()).asBoolean())
        .toList();
  }

  private void acknowledge(JsonNode filter, Map<String, CompletableFuture<Reply>> resources) {
    List<ListKind> kinds = kindsIn(filter);
    ObjectNode honoured = Json.object();
    kinds.forEach(kind -> honoured.put(kind.changeFilter(), true));
    Maps.filterValues(resources, answer -> !answer.join().isError())
        .keySet()
        .forEach(uri -> honoured.withArrayProperty("resourceSubscriptions").add(uri));
    KnownLists lists = new KnownLists(false);
    lists.noteAll(toolbox);
    outlet.send(tagged(id, Modern.ACKNOWLEDGED, Json.object().set("notifications", honoured)));
    acknowledged = true;
    Futures.whenDone(
        ended, lists.watch(toolbox, kinds, method -> tell(method, Json.object()))::cancel);
  }

  private void tell(String method, ObjectNode params) {
    if (acknowledged) {
      outlet.offer(tagged(id, method, params));
    }
  }

  private static ObjectNode tagged(JsonNode id, String method, ObjectNode params) {
    return JsonRpc.notification(
        method, Modern.withMeta(params, Json.object().set(Modern.SUBSCRIPTION, id)));
  }
}
