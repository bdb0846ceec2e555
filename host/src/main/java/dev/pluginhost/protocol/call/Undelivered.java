package dev.pluginhost.protocol.call;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import java.util.Arrays;
import java.util.Optional;

/**
 * Why a request has no answer from its server. The error carries this for programs, beside its
 * words for the model.
 */
public enum Undelivered {
  NOT_RUN,
  MAY_HAVE_RUN;

  private static final String KEY = "dev.pluginhost/outcome";

  public static Optional<Undelivered> in(Reply reply) {
    JsonNode marks =
        reply instanceof Reply.Fault fault
            ? fault.error().path("data")
            : ((Reply.Result) reply).value().path("_meta");
    return marks.has(KEY)
        ? Arrays.stream(values())
            .filter(how -> how.label().equals(marks.path(KEY).asText()))
            .findFirst()
        : Optional.empty();
  }

  /** A tool error for a tool call, and a protocol error for any other request. */
  public Reply reply(boolean toToolCall, String text) {
    ObjectNode marks = Json.object().put(KEY, label());
    if (toToolCall) {
      return new Reply.Result(Reply.toolErrorResult(text).set("_meta", marks));
    }
    return new Reply.Fault(
        Json.object().put("code", JsonRpc.INTERNAL_ERROR).put("message", text).set("data", marks));
  }

  /** The same protocol error with this mark, in place of any data that is no object. */
  public Reply.Fault mark(Reply.Fault fault) {
    ObjectNode error = fault.error().deepCopy();
    ObjectNode data =
        error.get("data") instanceof ObjectNode others ? others : error.putObject("data");
    data.put(KEY, label());
    return new Reply.Fault(error);
  }

  /** Puts this mark back on a tool's result that a hook has rewritten. */
  public Reply mark(ObjectNode result) {
    ObjectNode marks = Json.object();
    if (result.get("_meta") instanceof ObjectNode others) {
      marks.setAll(others);
    }
    ObjectNode marked = Json.object().setAll(result);
    return new Reply.Result(marked.set("_meta", marks.put(KEY, label())));
  }

  private String label() {
    return Ascii.toLowerCase(name());
  }
}
