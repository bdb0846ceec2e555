package dev.pluginhost.runtime.binding;

import static dev.pluginhost.runtime.binding.Exposed.Mode.ASYNC;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpResponseException;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.transport.HttpConversation;
import org.eclipse.jetty.client.transport.HttpRequest;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;

/** One request of {@code fetch} and its response. The request is never sent again. */
final class HttpExchange implements Binding, AutoCloseable {
  record Head(int status, String statusText, List<List<String>> headers) {}

  private final Supplier<HttpClient> client;
  private final Resources resources;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile InputStream content = InputStream.nullInputStream();

  HttpExchange(Supplier<HttpClient> client, Resources resources) {
    this.client = client;
    this.resources = resources;
  }

  /**
   * Promises the head of the response. Off the realm's thread, since the first starts the client.
   *
   * @param target what the request line asks for
   * @param proxyHost null for a direct connection
   */
  @Exposed(ASYNC)
  CompletableFuture<Head> send(
      String scheme,
      String host,
      int port,
      @Nullable String proxyHost,
      int proxyPort,
      String method,
      String target,
      Map<String, String> headers,
      byte @Nullable [] body) {
    CompletableFuture<Head> head = new CompletableFuture<>();
    Request request =
        new VerbatimRequest(client.get(), method, target)
            .scheme(scheme)
            .host(host)
            .port(port)
            .tag(proxyHost == null ? null : new Origin.Address(proxyHost, proxyPort))
            .headers(fields -> headers.forEach(fields::add))
            .body(body == null ? null : new BytesRequestContent((String) null, body))
            .idleTimeout(0, SECONDS)
            .onResponseContentSource(
                (response, source) -> {
                  content = Content.Source.asInputStream(source);
                  head.complete(headOf(response));
                });
    var unused = closed.thenRun(() -> abort(request));
    request.send(
        result -> {
          if (result.isFailed()) {
            head.completeExceptionally(explain(result.getFailure()));
          }
        });
    return head;
  }

  /** The next bytes of the body, or null at its end, where the connection returns to the pool. */
  @Exposed(ASYNC)
  byte @Nullable [] read() throws IOException {
    try {
      return Bytes.readChunk(content);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** Closes the connection too, unless the exchange is complete. */
  @Exposed
  @Override
  public void close() {
    resources.forget(this);
    closed.complete(null);
  }

  private static void abort(Request request) {
    var unused = request.abort(new ClosedChannelException());
  }

  private static Head headOf(Response response) {
    return new Head(
        response.getStatus(),
        Strings.nullToEmpty(response.getReason()),
        response.getHeaders().stream()
            .map(field -> List.of(field.getName(), Strings.nullToEmpty(field.getValue())))
            .toList());
  }

  /** Jetty's own messages are dumps of its state. */
  private static SystemError explain(Throwable failure) {
    Throwable cause = Throwables.getRootCause(failure);
    if (cause instanceof HttpException malformed) {
      return new SystemError("HPE_INVALID_CONSTANT", "Parse Error: " + malformed.getReason());
    }
    if (cause instanceof HttpResponseException tunnel) {
      Response refusal = tunnel.getResponse();
      return new SystemError(
          "ERR_PROXY_TUNNEL",
          "The proxy answered " + refusal.getStatus() + " for " + refusal.getRequest().getPath());
    }
    return cause instanceof EOFException || cause instanceof ClosedChannelException
        ? new SystemError("ECONNRESET", "other side closed")
        : SystemError.from(failure);
  }

  /** Jetty would put the address through {@link URI}, which refuses much that a web URL allows. */
  private static final class VerbatimRequest extends HttpRequest {
    private final String method;
    private final String path;
    private final @Nullable String query;

    VerbatimRequest(HttpClient client, String method, String target) {
      super(client, new HttpConversation(), URI.create("http://localhost"));
      this.method = method;
      int mark = target.indexOf('?');
      // Jetty cannot send a path in which a percent sign starts no escape.
      path =
          (mark < 0 ? target : target.substring(0, mark)).replaceAll("%(?!\\p{XDigit}{2})", "%25");
      query = mark < 0 ? null : target.substring(mark + 1);
    }

    @Override
    public String getMethod() {
      return method;
    }

    @Override
    public String getPath() {
      return path;
    }

    @Override
    public @Nullable String getQuery() {
      return query;
    }

    @Override
    public @Nullable URI getURI() {
      return null;
    }
  }
}
