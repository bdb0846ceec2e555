package dev.pluginhost.upstream.connection;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.protocol.message.Revisions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Revision 2026-07-28: no session, so each request says who asks, and changes come on a stream of
 * their own.
 */
final class ModernDialect implements Dialect {
  private final Connection connection;
  private final Target target;
  private final JsonNode greeting;
  private final ChangeStream changes;
  private volatile Map<String, ParamHeaders> headersByTool = Map.of();

  ModernDialect(Connection connection, Target target, JsonNode greeting, Scheduler scheduler) {
    this.connection = connection;
    this.target = target;
    this.greeting = greeting;
    changes = new ChangeStream(connection, greeting.path("capabilities"), scheduler);
  }

  static ObjectNode meta(ObjectNode capabilities) {
    ObjectNode meta =
        Json.object().put(Modern.VERSION, Revisions.MODERN).set(Modern.CAPABILITIES, capabilities);
    return meta.set(Modern.CLIENT_INFO, HostIdentity.info());
  }

  @Override
  public JsonNode greeting() {
    return greeting;
  }

  @Override
  public String probeMethod() {
    return Modern.DISCOVER;
  }

  @Override
  public ObjectNode outgoing(String method, ObjectNode params, Backchannel agent) {
    ObjectNode meta = meta(target.offered(agent.capabilities()));
    agent.logLevel().ifPresent(level -> meta.put(Modern.LOG_LEVEL, level.label()));
    headersOf(method, params)
        .forEach(
            (name, value) ->
                meta.withObjectProperty(ParamHeaders.META_KEY)
                    .put(name, ParamHeaders.encode(value)));
    return Modern.withMeta(Modern.withoutMeta(params, ParamHeaders.META_KEY), meta);
  }

  /**
   * A server must reject a call whose headers do not fit the tool's schema, before it runs it. Only
   * a schema that now asks for other headers bears that out; without one, the error is the answer.
   */
  @Override
  public CompletableFuture<Outcome> exchange(
      String method, ObjectNode params, Supplier<CompletableFuture<Outcome>> send) {
    if (!target.isOverHttp() || !method.equals("tools/call")) {
      return send.get();
    }
    Map<String, String> sent = headersOf(method, params);
    return Futures.then(
        send.get(),
        outcome -> {
          if (!Outcome.hasCode(outcome, Modern.HEADER_MISMATCH)) {
            return completedFuture(outcome);
          }
          return Futures.then(
              connection.list(ListKind.TOOLS).handle((tools, failure) -> failure == null),
              listed -> {
                if (!listed || headersOf(method, params).equals(sent)) {
                  return completedFuture(outcome);
                }
                connection.announceChange(Set.of(ListKind.TOOLS));
                return send.get();
              });
        });
  }

  private Map<String, String> headersOf(String method, ObjectNode params) {
    ParamHeaders headers =
        method.equals("tools/call") ? headersByTool.get(params.path("name").asText()) : null;
    return headers == null ? Map.of() : headers.valuesIn(params.path("arguments"));
  }

  @Override
  public Reply incoming(String method, Reply reply) {
    if (reply instanceof Reply.Result result && result.value() instanceof ObjectNode fields) {
      ObjectNode plain = Modern.withoutMeta(fields, Modern.SERVER_INFO);
      return new Reply.Result(
          plain.path("resultType").asText().equals("complete")
              ? plain.without("resultType")
              : plain);
    }
    if (reply instanceof Reply.Fault fault
        && method.equals("resources/read")
        && fault.code() == JsonRpc.INVALID_PARAMS) {
      return new Reply.Fault(fault.error().put("code", Modern.LEGACY_RESOURCE_NOT_FOUND));
    }
    return reply;
  }

  @Override
  public List<JsonNode> callable(List<JsonNode> tools) {
    if (!target.isOverHttp()) {
      return tools;
    }
    Map<String, ParamHeaders> headers = new HashMap<>();
    List<JsonNode> callable = new ArrayList<>();
    for (JsonNode tool : tools) {
      String name = tool.path("name").asText();
      ParamHeaders declared = ParamHeaders.of(tool);
      if (declared.isValid()) {
        headers.put(name, declared);
        callable.add(tool);
      } else {
        connection.warn("tool \"" + name + "\" is withheld: it has an invalid x-mcp-header");
      }
    }
    headersByTool = headers;
    return callable;
  }

  @Override
  public void wish(Wishes wishes) {
    changes.listenFor(wishes.resources());
  }

  @Override
  public CompletableFuture<Outcome> granted(Optional<String> resource) {
    if (resource.isEmpty()) {
      return completedFuture(Outcome.DONE);
    }
    return greeting.at("/capabilities/resources/subscribe").asBoolean()
        ? changes.acknowledged()
        : completedFuture(
            new Outcome.Answered(
                Reply.fault(JsonRpc.METHOD_NOT_FOUND, "The server has no resource subscriptions")));
  }

  @Override
  public void onAcknowledged(JsonNode subscriptionId) {
    changes.onAcknowledged(subscriptionId);
  }

  @Override
  public void stop() {
    changes.stop();
  }
}
