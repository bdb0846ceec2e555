package dev.pluginhost.upstream.transport.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.Envelope;
import dev.pluginhost.protocol.message.JsonRpc;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Streamable HTTP from 2026-07-28 on: no session, no GET stream and no resumption. Closing a
 * request's stream cancels it.
 */
final class StatelessHttp {
  private final Exchanges exchanges;
  private final URI url;
  private final TransportListener listener;
  private final Scheduler scheduler;
  private final Verdicts verdicts;

  StatelessHttp(Exchanges exchanges, URI url, TransportListener listener, Scheduler scheduler) {
    this.exchanges = exchanges;
    this.url = url;
    this.listener = listener;
    this.scheduler = scheduler;
    verdicts = new Verdicts(listener);
  }

  /** {@code message} is what {@code request} was made from. */
  CompletableFuture<SendOutcome> send(byte[] message, ModernRequest request, Verdicts.Phase phase) {
    Answer answer = new Answer(new Posted(message), listener, headers -> {});
    Posted posted = new Posted(request.body());
    CompletableFuture<SendOutcome> verdict =
        Futures.map(
            exchanges.post(url, request.headers(), posted, answer),
            exchange -> {
              if (exchange instanceof Exchange.Completed response && response.isSuccess()) {
                return answer.finish(response);
              }
              Optional<byte[]> error = errorFor(request, exchange, phase);
              error.ifPresent(listener::onMessage);
              return error.isPresent()
                  ? SendOutcome.SENT
                  : verdicts.ofFailed(posted, exchange, phase);
            });
    return answer.hangingUpOn(verdict, scheduler);
  }

  /** The JSON-RPC error in a refusal, under the request's id, which a server may leave out. */
  private static Optional<byte[]> errorFor(
      ModernRequest request, Exchange exchange, Verdicts.Phase phase) {
    if (!(exchange instanceof Exchange.Completed response)
        || !HttpStatus.isClientError(response.status())
        || Verdicts.turnsAwayConnection(response, phase)) {
      return Optional.empty();
    }
    try {
      JsonNode body = Json.parse(response.body());
      return body.get("error") instanceof ObjectNode error && error.path("code").isInt()
          ? Envelope.requestId(request.body()).map(id -> Json.bytes(JsonRpc.error(id, error)))
          : Optional.empty();
    } catch (IOException notJson) {
      return Optional.empty();
    }
  }
}
