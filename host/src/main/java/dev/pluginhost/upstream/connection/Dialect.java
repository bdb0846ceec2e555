package dev.pluginhost.upstream.connection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.protocol.call.Backchannel;
import dev.pluginhost.protocol.call.Reply;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What differs between the two eras of MCP, once a connection knows which one its server speaks.
 */
interface Dialect {
  /** The server's {@code capabilities} and {@code instructions}. */
  JsonNode greeting();

  /** A request that any live server answers at once. */
  String probeMethod();

  ObjectNode outgoing(String method, ObjectNode params, Backchannel agent);

  /** Makes an agent's request by {@code send}, and again only where the revision says so. */
  CompletableFuture<Outcome> exchange(
      String method, ObjectNode params, Supplier<CompletableFuture<Outcome>> send);

  /** The reply in the legacy era's shape, which is the host's own. */
  Reply incoming(String method, Reply reply);

  /** The tools of a listing that can be called. */
  List<JsonNode> callable(List<JsonNode> tools);

  void wish(Wishes wishes);

  /**
   * Ends when the server has taken in the wish for this resource, or with none for the log level.
   */
  CompletableFuture<Outcome> granted(Optional<String> resource);

  void onAcknowledged(JsonNode subscriptionId);

  /** Withdraws the requests that it has open. */
  void stop();
}
