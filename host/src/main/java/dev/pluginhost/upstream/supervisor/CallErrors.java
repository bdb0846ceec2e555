package dev.pluginhost.upstream.supervisor;

import dev.pluginhost.base.platform.Text;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.upstream.connection.Failure;
import java.time.Duration;
import java.time.Instant;

/** Words a failed request so that a model can decide what to do next. */
record CallErrors(String server, Request request) {
  Reply notRun(Failure failure, String outlook) {
    return error(
        Undelivered.NOT_RUN, "is unavailable", failure, "The call did not run. " + outlook);
  }

  Reply refused(Failure failure) {
    return error(Undelivered.NOT_RUN, "refused the call", failure, "The call did not run.");
  }

  Reply mayHaveRun(Failure failure, String outlook) {
    return error(
        Undelivered.MAY_HAVE_RUN,
        "did not answer the call",
        failure,
        "The call may have run. Check its effect before you repeat it. " + outlook);
  }

  /** What happens next, and what the reader can do about it. */
  static String outlook(ServerStatus status, Instant now) {
    String retry =
        status
            .nextRetry()
            .map(at -> "The next retry is in " + Text.of(Duration.between(now, at)))
            .orElse("A retry is under way");
    return switch (status.state()) {
      case CONNECTED -> "The server's tools stay available.";
      case PENDING, DEGRADED -> retry + ", and calling the tool again reconnects at once.";
      case NEEDS_AUTH -> "Its tools work again once the user has done that.";
      case IDLE -> "The next call starts the server.";
      case DISABLED -> "It stays off until the user switches it on.";
      case FAILED -> "The user must correct its config entry.";
    };
  }

  private Reply error(Undelivered how, String what, Failure failure, String consequence) {
    String lastWords =
        failure.lastWords().isEmpty()
            ? ""
            : "\nThe server's last output:\n" + String.join("\n", failure.lastWords());
    return how.reply(
        request.kind != Request.Kind.OTHER,
        "MCP server \"%s\" %s: %s\n%s%s"
            .formatted(server, what, failure.cause(), consequence.strip(), lastWords));
  }
}
