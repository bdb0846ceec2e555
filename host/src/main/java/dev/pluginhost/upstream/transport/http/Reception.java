package dev.pluginhost.upstream.transport.http;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.upstream.network.RetryAfter;
import dev.pluginhost.upstream.network.WebClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/** Reads one response, and tells how far its request got. */
final class Reception implements Response.Listener {
  final CompletableFuture<Exchange> exchange = new CompletableFuture<>();

  private final Exchanges.Reader reader;
  private final boolean wantsEvents;
  private final Supplier<String> notReached;
  private final Scheduler scheduler;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private @Nullable EventStreamParser events;
  private Optional<Encoding> encoding = Optional.empty();
  private volatile boolean begun;
  private volatile boolean committed;

  /** With {@code wantsEvents}, a successful response is read as events whatever its type. */
  Reception(
      Exchanges.Reader reader,
      boolean wantsEvents,
      Supplier<String> notReached,
      Scheduler scheduler) {
    this.reader = reader;
    this.wantsEvents = wantsEvents;
    this.notReached = notReached;
    this.scheduler = scheduler;
  }

  void onRequestBegun() {
    begun = true;
  }

  /** Its headers were written, so the TLS handshake has ended. */
  void onRequestCommitted() {
    committed = true;
  }

  @Override
  public void onHeaders(Response response) {
    encoding = Encoding.of(response.getHeaders());
    if (HttpStatus.isSuccess(response.getStatus())) {
      String type = Strings.nullToEmpty(response.getHeaders().get(HttpHeader.CONTENT_TYPE));
      boolean isEventStream = Ascii.toLowerCase(type).startsWith(Exchanges.EVENT_STREAM);
      if (isEventStream || wantsEvents) {
        events = new EventStreamParser(Json.MAX_MESSAGE_BYTES, reader);
      }
      reader.onHeaders(response.getHeaders(), isEventStream);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // An abort ends in onComplete.
  public void onContent(Response response, ByteBuffer content) {
    try {
      if (events != null && encoding.isEmpty()) {
        events.feed(BufferUtil.toArray(content));
      } else {
        checkSize(body.size() + content.remaining());
        BufferUtil.writeTo(content, body);
      }
    } catch (IOException e) {
      // The server would replay the same event.
      reader.onEventId("");
      response.abort(e);
    }
  }

  @Override
  public void onComplete(Result result) {
    Response response = result.getResponse();
    Throwable failure = result.getResponseFailure();
    if (failure == null) {
      exchange.complete(whole(response));
    } else if (!begun || (failure instanceof SSLHandshakeException && !committed)) {
      exchange.complete(
          new Exchange.Unreached(notReached.get() + ": " + WebClient.describe(failure)));
    } else {
      exchange.complete(
          new Exchange.Broken("the connection broke: " + WebClient.describe(failure)));
    }
  }

  private Exchange whole(Response response) {
    try {
      byte[] content = body.toByteArray();
      if (encoding.isPresent() && content.length > 0) {
        content = encoding.get().decode(content, Json.MAX_MESSAGE_BYTES + 1);
        checkSize(content.length);
      }
      if (events != null) {
        events.feed(content);
        content = new byte[0];
      }
      return new Exchange.Completed(
          response.getStatus(),
          response.getHeaders(),
          content,
          RetryAfter.in(response.getHeaders(), scheduler.now()));
    } catch (IOException e) {
      return new Exchange.Broken("the response could not be read: " + Text.of(e));
    }
  }

  private static void checkSize(int bytes) throws IOException {
    if (bytes > Json.MAX_MESSAGE_BYTES) {
      throw new IOException(
          "the response is larger than the limit of " + (Json.MAX_MESSAGE_BYTES >> 20) + " MB");
    }
  }
}
