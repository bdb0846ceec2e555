package dev.pluginhost.project;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.time.Duration;

/**
 * A tool call that has ended.
 *
 * @param inHooks the part of {@code duration} that was spent in hooks
 */
public record CallReport(
    ToolId tool, ObjectNode arguments, Outcome outcome, Duration duration, Duration inHooks) {
  /** How a call ended. */
  public enum Outcome {
    SUCCESS,
    /** The tool answered with an error. */
    ERROR,
    /** A rule, the person or a hook stopped it. */
    BLOCKED,
    /** It never reached its server. */
    NOT_RUN,
    /** It was cut off, and may have run. */
    UNKNOWN,
    CANCELLED;

    /** Of a call that was neither blocked nor cancelled, as its caller sees it. */
    public static Outcome of(Reply reply) {
      return Undelivered.in(reply)
          .map(how -> how == Undelivered.NOT_RUN ? NOT_RUN : UNKNOWN)
          .orElse(reply.isError() ? ERROR : SUCCESS);
    }
  }
}
