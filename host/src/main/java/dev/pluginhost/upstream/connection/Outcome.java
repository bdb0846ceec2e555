package dev.pluginhost.upstream.connection;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Reply;
import java.util.Optional;

/** How a request to a server ended. Only {@link NotSent} makes it safe to send it again. */
public sealed interface Outcome {
  Outcome DONE = new Answered(new Reply.Result(Json.object()));

  /** The error that the request was answered with. */
  static Optional<Reply.Fault> faultIn(Outcome outcome) {
    return outcome instanceof Answered answered && answered.reply() instanceof Reply.Fault fault
        ? Optional.of(fault)
        : Optional.empty();
  }

  static boolean hasCode(Outcome outcome, int code) {
    return faultIn(outcome).filter(fault -> fault.code() == code).isPresent();
  }

  record Answered(Reply reply) implements Outcome {}

  /** Any end without an answer. */
  sealed interface Failed extends Outcome {
    Failure failure();
  }

  /** The connection was gone before the server could act. */
  record NotSent(Failure failure) implements Failed {}

  /** The server may have acted, and no answer will come. */
  record Unknown(Failure failure) implements Failed {}

  /** The server is alive, and turned the request away outside JSON-RPC. */
  record Refused(Failure failure) implements Failed {}
}
