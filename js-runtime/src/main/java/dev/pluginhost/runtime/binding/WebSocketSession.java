package dev.pluginhost.runtime.binding;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A WebSocket client. */
final class WebSocketSession implements Binding, AutoCloseable, WebSocket.Listener {
  /** A whole message, as text or bytes; or, if the code is not 0, the reason for closing. */
  record Message(Object data, int closeCode) {}

  private final Resources resources;
  private final Mailbox<Message> messages = new Mailbox<>();
  private final CompletableFuture<WebSocket> opened = new CompletableFuture<>();
  private final StringBuilder text = new StringBuilder();
  private final ByteArrayOutputStream binary = new ByteArrayOutputStream();

  /** The JDK takes one message at a time. Used on the realm's thread. */
  private CompletableFuture<WebSocket> lastSent = opened;

  WebSocketSession(Resources resources) {
    this.resources = resources;
  }

  /** Returns the subprotocol that the server chose. The headers are names and values in turn. */
  @Exposed(Exposed.Mode.ASYNC)
  String connect(String url, List<String> protocols, List<String> headers)
      throws ExecutionException, InterruptedException {
    WebSocket.Builder builder = WebSocketBinding.client().newWebSocketBuilder();
    for (int i = 0; i < headers.size(); i += 2) {
      builder.header(headers.get(i), headers.get(i + 1));
    }
    if (!protocols.isEmpty()) {
      builder.subprotocols(protocols.get(0), protocols.stream().skip(1).toArray(String[]::new));
    }
    WebSocket socket = builder.buildAsync(URI.create(url), this).get();
    opened.complete(socket);
    return socket.getSubprotocol();
  }

  /** The next message, or null if the session was cut off. */
  @Exposed
  CompletableFuture<@Nullable Message> next() {
    return messages.take();
  }

  @Exposed
  void sendText(String message) {
    lastSent = lastSent.thenCompose(socket -> socket.sendText(message, true));
  }

  @Exposed
  void sendBytes(byte[] message) {
    lastSent = lastSent.thenCompose(socket -> socket.sendBinary(ByteBuffer.wrap(message), true));
  }

  @Exposed
  void sendClose(int code, String reason) {
    lastSent = lastSent.thenCompose(socket -> socket.sendClose(code, reason));
  }

  @Exposed
  @Override
  public void close() {
    resources.forget(this);
    var unused = opened.thenAccept(WebSocket::abort);
    messages.end(null);
  }

  @Override
  public void onOpen(WebSocket socket) {
    socket.request(Long.MAX_VALUE);
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
    text.append(part);
    if (last) {
      messages.put(new Message(text.toString(), 0));
      text.setLength(0);
    }
    return null;
  }

  @Override
  public @Nullable CompletionStage<?> onBinary(WebSocket socket, ByteBuffer part, boolean last) {
    byte[] bytes = new byte[part.remaining()];
    part.get(bytes);
    binary.writeBytes(bytes);
    if (last) {
      messages.put(new Message(binary.toByteArray(), 0));
      binary.reset();
    }
    return null;
  }

  @Override
  public @Nullable CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
    resources.forget(this);
    messages.put(new Message(reason, code));
    return null;
  }

  @Override
  public void onError(WebSocket socket, Throwable failure) {
    messages.end(failure);
  }
}
