package dev.pluginhost.upstream.connection;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.config.Protocol;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.protocol.message.Revisions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Finds out which era a server speaks, and greets it in that one. */
final class Handshake {
  /** How long {@code auto} waits for an answer to its probe, which a legacy server may ignore. */
  private static final Duration PROBE_PATIENCE = Duration.ofSeconds(3);

  private static final String INITIALIZE = "initialize";

  private final Connection connection;
  private final Transport transport;
  private final Target target;
  private final Connector host;

  Handshake(Connection connection, Transport transport, Target target, Connector host) {
    this.connection = connection;
    this.transport = transport;
    this.target = target;
    this.host = host;
  }

  CompletableFuture<Dialect> run() {
    return switch (target.launch.protocol()) {
      case LEGACY -> initialize();
      case MODERN -> Futures.map(discover(true), this::modern);
      case AUTO -> detect();
    };
  }

  private CompletableFuture<Dialect> detect() {
    if (target.seemsLegacy) {
      // Over HTTP the probe harms nobody, and a refused handshake ends the connection.
      target.seemsLegacy = !target.isOverHttp();
      return initialize().exceptionallyCompose(this::unlessUpgraded);
    }
    CompletableFuture<JsonNode> probe = discover(true);
    CompletableFuture<Boolean> isModern = probe.handle((greeting, failure) -> failure == null);
    Cancellable silence = host.scheduler.schedule(PROBE_PATIENCE, () -> isModern.complete(false));
    Futures.whenDone(isModern, silence::cancel);
    // Until it is shown otherwise: if the probe kills the server, the next attempt goes without.
    target.seemsLegacy = !target.isOverHttp();
    CompletableFuture<Dialect> greeted =
        Futures.then(
            isModern, modern -> modern ? completedFuture(modern(probe.join())) : fallBack(probe));
    Futures.whenDone(greeted, () -> probe.cancel(true));
    return greeted;
  }

  /**
   * A modern server that was merely slow to start has answered the probe by the time it refuses
   * this.
   */
  private CompletableFuture<Dialect> fallBack(CompletableFuture<JsonNode> probe) {
    return initialize()
        .exceptionallyCompose(
            failure ->
                probe.isDone() && !probe.isCompletedExceptionally()
                    ? completedFuture(modern(probe.join()))
                    : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<Dialect> unlessUpgraded(Throwable failure) {
    return Futures.map(discover(true), this::modern)
        .exceptionallyCompose(notModern -> CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<JsonNode> discover(boolean mayRepeat) {
    ObjectNode meta =
        ModernDialect.meta(target.offered(Json.object()))
            .put(HostIdentity.INSTANCE_KEY, host.identity.instance());
    return Futures.then(
        connection.request(Modern.DISCOVER, Json.object().set("_meta", meta)),
        outcome -> {
          if (mayRepeat
              && Outcome.hasCode(outcome, Modern.UNSUPPORTED_VERSION)
              && offersModern(
                  Outcome.faultIn(outcome).orElseThrow().error().at("/data/supported"))) {
            return discover(false);
          }
          JsonNode greeting = connection.resultOf(Modern.DISCOVER, outcome);
          if (!offersModern(greeting.path("supportedVersions"))) {
            throw new FailureException(
                connection.failure(
                    "the server does not offer MCP revision "
                        + Revisions.MODERN
                        + "; with \"protocol\": \"auto\" the earlier ones are tried too"));
          }
          return completedFuture(greeting);
        });
  }

  private static boolean offersModern(JsonNode revisions) {
    return revisions.valueStream().anyMatch(revision -> revision.asText().equals(Revisions.MODERN));
  }

  private Dialect modern(JsonNode greeting) {
    target.seemsLegacy = false;
    transport.negotiated(Revisions.MODERN);
    return new ModernDialect(connection, target, greeting, host.scheduler);
  }

  private CompletableFuture<Dialect> initialize() {
    return initialize(target.habits.greeting());
  }

  /** A server that rejects one greeting is given a plainer one. */
  private CompletableFuture<Dialect> initialize(Greeting greeting) {
    ObjectNode params =
        Json.object()
            .put("protocolVersion", Revisions.LATEST)
            .set("capabilities", greeting.capabilities(target));
    params.set("clientInfo", host.identity.asClient());
    RequestTable.Entry request = connection.open(INITIALIZE, params);
    connection.whenClosed(
        () -> {
          if (request.written && !request.answered) {
            target.habits.onIgnored(greeting, target.output());
          }
        });
    return Futures.then(
        request.outcome,
        outcome ->
            greeting
                .plainer()
                .filter(plainer -> mayBeUnreadable(outcome))
                .map(this::initialize)
                .orElseGet(() -> begin(resultOf(outcome), greeting)));
  }

  private static boolean mayBeUnreadable(Outcome outcome) {
    return outcome instanceof Outcome.Refused
        || Outcome.faultIn(outcome).filter(fault -> !lacksSessions(fault)).isPresent();
  }

  private static boolean lacksSessions(Reply.Fault fault) {
    return fault.code() == JsonRpc.METHOD_NOT_FOUND || fault.code() == Modern.UNSUPPORTED_VERSION;
  }

  private JsonNode resultOf(Outcome outcome) {
    Optional<Reply.Fault> unknown = Outcome.faultIn(outcome).filter(Handshake::lacksSessions);
    if (unknown.isPresent()) {
      throw unsupported(INITIALIZE + " failed: " + unknown.get().message());
    }
    return connection.resultOf(INITIALIZE, outcome);
  }

  private CompletableFuture<Dialect> begin(JsonNode welcome, Greeting taken) {
    String revision = welcome.path("protocolVersion").asText();
    if (!Revisions.suitsSession(revision)) {
      throw unsupported(
          "the server speaks MCP revision \""
              + revision
              + "\", which is not supported in a session");
    }
    target.habits.onGreeted(taken);
    if (taken != Greeting.FULL) {
      connection.warn("it failed on the usual handshake, and was not told of " + taken.loss);
    }
    target.seemsLegacy = true;
    transport.negotiated(revision);
    // Over HTTP, the next request could otherwise overtake this.
    return Futures.map(
        connection.send(Json.bytes(JsonRpc.notification("notifications/initialized"))),
        verdict -> new LegacyDialect(connection, target.habits, welcome));
  }

  private FailureException unsupported(String cause) {
    String remedy =
        "; if the server is one of revision %s, set \"protocol\": \"auto\""
            .formatted(Revisions.MODERN);
    return new FailureException(
        connection.failure(target.launch.protocol() == Protocol.LEGACY ? cause + remedy : cause));
  }
}
