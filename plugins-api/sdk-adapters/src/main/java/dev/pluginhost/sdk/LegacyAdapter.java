package dev.pluginhost.sdk;

import static java.util.Objects.requireNonNullElse;

import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Drives a transport of the revisions that open with {@code initialize}. */
final class LegacyAdapter extends Adapter {
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  private final McpClientTransport delegate;
  private volatile Context context = Context.empty();

  private LegacyAdapter(McpClientTransport delegate, TransportListener listener) {
    super(listener);
    this.delegate = delegate;
  }

  static Transport connect(McpClientTransport delegate, TransportListener listener)
      throws IOException, InterruptedException {
    LegacyAdapter adapter = new LegacyAdapter(delegate, listener);
    delegate.setExceptionHandler(adapter::onException);
    try {
      Mono.defer(
              () -> delegate.connect(inbound -> inbound.doOnNext(adapter::deliver).ignoreElement()))
          .toFuture()
          .get();
      return adapter;
    } catch (ExecutionException e) {
      adapter.close();
      throw new IOException(describe(requireNonNullElse(e.getCause(), e)), e);
    } catch (InterruptedException e) {
      adapter.close();
      throw e;
    }
  }

  @Override
  public void negotiated(String revision) {
    context = Context.of(McpAsyncClient.NEGOTIATED_PROTOCOL_VERSION, revision);
  }

  @Override
  Flux<?> exchange(String text) throws IOException {
    McpSchema.JSONRPCMessage message = McpSchema.deserializeJsonRpcMessage(JSON, text);
    return Flux.defer(() -> delegate.sendMessage(message)).contextWrite(context);
  }

  @Override
  SendOutcome judge(Throwable failure) {
    onException(failure);
    // The SDK drops the body of a 400, 401, 403 or 404, which may have been the call's answer.
    return cause(failure, ConnectException.class).isPresent()
        ? new SendOutcome.NotSent(describe(failure))
        : new SendOutcome.MaybeSent(describe(failure));
  }

  /** The SDK does not say which errors a connection survives, and a fresh one is always safe. */
  private void onException(Throwable failure) {
    end(
        isUnauthorized(failure)
            ? CloseReason.unauthorized(describe(failure))
            : CloseReason.of(describe(failure)));
  }

  private static boolean isUnauthorized(Throwable failure) {
    return cause(failure, McpHttpClientTransportAuthorizationException.class).isPresent();
  }

  @Override
  void closeDelegate() {
    delegate.closeGracefully().block(CLOSE_WAIT);
  }
}
