package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.base.platform.Text;
import dev.pluginhost.protocol.message.JsonRpc;
import java.time.Duration;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/** How one HTTP request ended. */
sealed interface Exchange {
  /** What happened, for a person. */
  String reason();

  /** The server has not acted on the request: it never left the host, or got only a 401. */
  record Unreached(String reason) implements Exchange {}

  /** The connection broke after the request had begun. */
  record Broken(String reason) implements Exchange {}

  /**
   * The server wants credentials that the host does not have.
   *
   * @param reason ends with what the user must do
   * @param scopeOnly whether the login is good for other requests
   */
  record Denied(String reason, boolean scopeOnly, Completed response) implements Exchange {}

  /**
   * The response arrived whole.
   *
   * @param body empty for an event stream, whose events were handed over as they came
   * @param retryAfter zero unless the server has asked for a pause
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  record Completed(int status, HttpFields headers, byte[] body, Duration retryAfter)
      implements Exchange {
    /** A tool may speak of a "browser session" or a "database session". */
    private static final String NOT_ANOTHER_KIND =
        "(?:(?<![a-z] )|(?=(?-i:S))|(?<=(?:mcp|the|this|that|your|transport|client|sse|http) ))";

    private static final Pattern UNKNOWN_SESSION =
        Pattern.compile(
            "(?i)(no valid|invalid|unknown|missing|expired|no such|no transport found for|could not find)( or missing)? (mcp.)?session"
                + "|"
                + NOT_ANOTHER_KIND
                + "session.?(id)?( header)?:? (is |was |has |has been )?(not found|not valid|invalid|unknown|expired|terminated|required|does not exist)"
                + "|server not initialized");

    boolean isSuccess() {
      return HttpStatus.isSuccess(status);
    }

    /** Whether the server asks its client to come back later. */
    boolean isBusy() {
      return status == HttpStatus.TOO_MANY_REQUESTS_429
          || (status == HttpStatus.SERVICE_UNAVAILABLE_503 && !retryAfter.isZero());
    }

    /** Some servers say 400 where the specification says 404. Any other 400 must not count. */
    boolean saysSessionIsUnknown() {
      return (status == HttpStatus.NOT_FOUND_404 || status == HttpStatus.BAD_REQUEST_400)
          && UNKNOWN_SESSION.matcher(beginning()).find()
          && !mentions(JsonRpc.INVALID_PARAMS);
    }

    boolean mentions(int errorCode) {
      return beginning().contains(String.valueOf(errorCode));
    }

    @Override
    public String reason() {
      String said =
          HttpStatus.isRedirection(status)
              ? "a redirect to "
                  + headers.get(HttpHeader.LOCATION)
                  + " is not followed; make that the entry's \"url\""
              : Text.excerpt(beginning(), 300).strip();
      return "the server answered HTTP "
          + status
          + (said.isEmpty() ? "" : " (" + said + ")")
          + (retryAfter.isZero() ? "" : " and asks for a pause of " + Text.of(retryAfter));
    }

    private String beginning() {
      return new String(body, 0, Math.min(body.length, 2000), UTF_8);
    }
  }
}
