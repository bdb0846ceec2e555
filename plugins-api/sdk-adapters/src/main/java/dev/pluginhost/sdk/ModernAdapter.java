package dev.pluginhost.sdk;

import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.TransportListener;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.client.McpResponseLostException;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpStatusException;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.io.IOException;
import java.net.ConnectException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** Drives a transport of revision 2026-07-28, on which each request is an exchange of its own. */
final class ModernAdapter extends Adapter {
  private static final String REVISION = "2026-07-28";
  private static final String REVISION_KEY = "io.modelcontextprotocol/protocolVersion";

  private final McpClientTransport delegate;
  private final Map<Object, Sinks.One<Boolean>> cancellations = new ConcurrentHashMap<>();

  ModernAdapter(McpClientTransport delegate, TransportListener listener) {
    super(listener);
    this.delegate = delegate;
  }

  @Override
  Flux<?> exchange(String text) throws IOException {
    JsonRpc.JSONRPCMessage message = JsonRpc.deserializeMessage(JSON, text);
    if (message instanceof JsonRpc.JSONRPCRequest request) {
      return request(request);
    }
    if (message instanceof JsonRpc.JSONRPCNotification notification
        && notification.method().equals("notifications/cancelled")) {
      field(notification.params(), "requestId")
          .map(cancellations::remove)
          .ifPresent(cancellation -> cancellation.tryEmitValue(true));
      return Flux.empty();
    }
    throw new IOException("revision " + REVISION + " takes only requests from a client");
  }

  private Flux<?> request(JsonRpc.JSONRPCRequest request) {
    Object revision =
        field(request.params(), "_meta")
            .flatMap(meta -> field(meta, REVISION_KEY))
            .orElse(REVISION);
    McpTransportRequest.Builder builder = McpTransportRequest.builder(request, revision.toString());
    field(request.params(), "name")
        .or(() -> field(request.params(), "uri"))
        .ifPresent(name -> builder.name(name.toString()));
    Sinks.One<Boolean> cancellation = Sinks.one();
    cancellations.put(request.id(), cancellation);
    return Flux.defer(() -> delegate.exchange(builder.build()))
        .concatWith(Flux.error(() -> new McpResponseLostException(request.method(), null)))
        .takeUntil(JsonRpc.JSONRPCResponse.class::isInstance)
        .takeUntilOther(cancellation.asMono())
        .doFinally(signal -> cancellations.remove(request.id(), cancellation));
  }

  @Override
  SendOutcome judge(Throwable failure) {
    String reason = describe(failure);
    if (failure instanceof McpHttpStatusException http) {
      if (http.statusCode() == 401) {
        end(CloseReason.unauthorized(reason));
        return new SendOutcome.NotSent(reason);
      }
      // Any other status may be a tool's own, or that of a proxy which had passed the request on.
      return new SendOutcome.MaybeSent(reason);
    }
    // Only of the SDK's own stdio transport is it known what its IllegalStateException means.
    boolean neverLeft =
        failure instanceof ConnectException
            || (failure instanceof IllegalStateException
                && delegate instanceof StdioMcpClientTransport);
    if (neverLeft) {
      end(CloseReason.of(reason));
      return new SendOutcome.NotSent(reason);
    }
    return new SendOutcome.MaybeSent(reason);
  }

  @Override
  void closeDelegate() throws Exception {
    if (delegate instanceof AutoCloseable resource) {
      resource.close();
    }
  }

  private static Optional<Object> field(@Nullable Object object, String name) {
    return object instanceof Map<?, ?> fields
        ? Optional.ofNullable(fields.get(name))
        : Optional.empty();
  }
}
