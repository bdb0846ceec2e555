package dev.pluginhost.upstream.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.json.Json;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;

/** The HTTP transport's verdicts in a session that has an id, for tests without a socket. */
public final class SessionVerdicts {
  private final Verdicts verdicts;

  public SessionVerdicts(TransportListener listener) {
    verdicts = new Verdicts(listener);
  }

  public Optional<SendOutcome> beforeSending(JsonNode message) {
    return verdicts.beforeSending(new Posted(Json.bytes(message)));
  }

  public SendOutcome of(JsonNode message, int status, JsonNode body) {
    return verdicts.ofFailed(
        new Posted(Json.bytes(message)),
        new Exchange.Completed(status, HttpFields.EMPTY, Json.bytes(body), Duration.ZERO),
        Verdicts.Phase.SESSION);
  }
}
