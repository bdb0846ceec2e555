package dev.pluginhost.upstream.supervisor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.upstream.connection.Connection;
import dev.pluginhost.upstream.connection.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Something that an agent waits for from a server, once there is a connection. */
final class Request {
  /** What is done on the connection. */
  @FunctionalInterface
  interface Action {
    CompletableFuture<Outcome> run(Connection connection, Consumer<ObjectNode> progress);
  }

  /** How a failure is told, and whether the request can be repeated without harm. */
  enum Kind {
    TOOL_CALL,
    IDEMPOTENT_TOOL_CALL,
    OTHER
  }

  final Action action;
  final Kind kind;
  final Caller caller;
  final CompletableFuture<Reply> reply = new CompletableFuture<>();

  /** Gives an unsent request back to its owner, when the supervisor is no longer the right one. */
  final Consumer<Request> giveBack;

  Request(Action action, Kind kind, Caller caller, Consumer<Request> giveBack) {
    this.action = action;
    this.kind = kind;
    this.caller = caller;
    this.giveBack = giveBack;
  }
}
