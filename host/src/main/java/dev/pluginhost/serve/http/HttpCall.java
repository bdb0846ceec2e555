package dev.pluginhost.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.concurrent.Pending;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.Pieces;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** One request, and the means to respond to it. */
public final class HttpCall {
  private static final String BEARER = "Bearer ";

  private final Request request;
  private final Response response;
  private final Callback done;
  private final Backlog backlog;
  private final Intake intake;
  private final AtomicBoolean responded = new AtomicBoolean();
  private Intake.@Nullable Share share;
  private Map<String, String> pathParameters = Map.of();
  private volatile Grant grant = Grant.STRANGER;

  HttpCall(Request request, Response response, Callback done, Backlog backlog, Intake intake) {
    this.request = request;
    this.response = response;
    this.done = done;
    this.backlog = backlog;
    this.intake = intake;
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(request.getHeaders().get(name));
  }

  /** The bearer token, which is empty if there is none. */
  public String token() {
    String header = header("Authorization").orElse("");
    return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? header.substring(BEARER.length()).strip()
        : "";
  }

  public Optional<String> query(String name) {
    if (request.getHttpURI().getQuery() == null) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(Request.extractQueryParameters(request, UTF_8).getValue(name));
    } catch (RuntimeException malformed) {
      throw HttpError.badRequest("The query is not valid percent-encoded UTF-8");
    }
  }

  /** The decoded segment that stood for {@code {name}} in the route's path. */
  public Optional<String> pathParameter(String name) {
    return Optional.ofNullable(pathParameters.get(name));
  }

  /** What the request's token allows. */
  public Grant grant() {
    return grant;
  }

  public int localPort() {
    return Request.getLocalPort(request);
  }

  /** The whole body. One past the limit fails with status 413, without being read. */
  public CompletableFuture<byte[]> body() {
    CompletableFuture<byte[]> body = new CompletableFuture<>();
    read(new ByteArrayOutputStream(), body);
    return body;
  }

  /** The body as JSON; an empty one is a missing node. */
  public CompletableFuture<JsonNode> json() {
    return body()
        .thenApply(
            bytes -> {
              try {
                return Json.parse(bytes);
              } catch (IOException e) {
                throw HttpError.badRequest("The body is not JSON: " + Json.reason(e));
              }
            });
  }

  public void setHeader(String name, String value) {
    response.getHeaders().put(name, value);
  }

  public void respond(int status) {
    if (begin(status)) {
      response.write(true, null, done);
    }
  }

  public void respond(int status, JsonNode body) {
    respond(status, "application/json", Pieces.of("", body, ""));
  }

  public void respond(int status, String contentType, byte[] body) {
    respond(status, contentType, List.of(body));
  }

  private void respond(int status, String contentType, List<byte[]> body) {
    if (!begin(status)) {
      return;
    }
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, contentType);
    long length = Pieces.length(body);
    if (body.size() == 1 && length <= Outflow.SLICE_BYTES) {
      response.write(true, ByteBuffer.wrap(body.get(0)), done);
    } else {
      response.getHeaders().put(HttpHeader.CONTENT_LENGTH, length);
      Outflow outflow = new Outflow(response, done, backlog);
      outflow.write(body);
      outflow.end();
    }
  }

  private boolean begin(int status) {
    if (responded.getAndSet(true)) {
      return false;
    }
    response.setStatus(status);
    // Jetty hangs up if some of the body is still to come, and the client must know that.
    if (!request.consumeAvailable()) {
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
    }
    return true;
  }

  /** Responds with server-sent events. */
  public EventStream openEvents(Scheduler scheduler) {
    return openEvents(scheduler, EventStream.KEEP_ALIVE);
  }

  /** The same, for a client whose going must be noticed within about twice {@code keepAlive}. */
  public EventStream openEvents(Scheduler scheduler, Duration keepAlive) {
    responded.set(true);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/event-stream");
    response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-cache");
    // Or after "Connection: close", a host that was killed would seem to have ended the stream.
    response.getHeaders().put(HttpHeader.TRANSFER_ENCODING, "chunked");
    response.getHeaders().put("X-Accel-Buffering", "no");
    return EventStream.open(new Outflow(response, done, backlog), scheduler, keepAlive);
  }

  /** Switches the connection to {@link Frames}, if the request asks for {@code protocol}. */
  public void upgrade(String protocol, Function<Frames, Frames.Receiver> receiver) {
    setHeader(HttpHeader.UPGRADE.asString(), protocol);
    if (header(HttpHeader.UPGRADE.asString()).filter(protocol::equals).isEmpty()) {
      throw new HttpError(
          HttpStatus.UPGRADE_REQUIRED_426, "InvalidRequestError", "This route speaks " + protocol);
    }
    EndPoint peer = request.getConnectionMetaData().getConnection().getEndPoint();
    request.setAttribute(
        HttpStream.UPGRADE_CONNECTION_ATTRIBUTE,
        new Frames(peer, request.getComponents().getExecutor(), backlog, intake, receiver));
    response.getHeaders().put(HttpHeader.CONNECTION, "Upgrade");
    responded.set(true);
    response.setStatus(HttpStatus.SWITCHING_PROTOCOLS_101);
    response.write(true, null, done);
  }

  /** Runs {@code action} when the response is complete, or the client is found to be gone. */
  public void whenOver(Runnable action) {
    Request.addCompletionListener(request, failure -> action.run());
  }

  /** Holds no work that is done, whose result would stay in memory beside its unread bytes. */
  public void cancelWhenOver(CompletableFuture<?> work) {
    Pending unfinished = new Pending();
    unfinished.add(work);
    whenOver(unfinished::cancelAll);
  }

  boolean isEncrypted() {
    // Not Request.isSecure, which a client can claim by writing https into its request line.
    return request.getConnectionMetaData().getConnection().getEndPoint().isSecure();
  }

  boolean isFromThisMachine() {
    ConnectionMetaData connection = request.getConnectionMetaData();
    return connection.getRemoteSocketAddress() instanceof InetSocketAddress remote
        && connection.getLocalSocketAddress() instanceof InetSocketAddress local
        && (remote.getAddress().isLoopbackAddress()
            || remote.getAddress().equals(local.getAddress()));
  }

  void setGrant(Grant grant) {
    this.grant = grant;
  }

  void setPathParameters(Map<String, String> parameters) {
    pathParameters = parameters;
  }

  private void read(ByteArrayOutputStream received, CompletableFuture<byte[]> body) {
    while (Math.max(request.getLength(), received.size()) <= Json.MAX_MESSAGE_BYTES) {
      Content.Chunk chunk = request.read();
      if (chunk == null) {
        request.demand(() -> read(received, body));
        return;
      }
      if (Content.Chunk.isFailure(chunk)) {
        body.completeExceptionally(HttpError.badRequest("The body did not arrive whole"));
        return;
      }
      received.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
      chunk.release();
      if (received.size() > Intake.SMALL_BYTES && !share().growTo(received.size())) {
        body.completeExceptionally(Intake.refusal());
        return;
      }
      if (chunk.isLast()) {
        body.complete(received.toByteArray());
        return;
      }
    }
    body.completeExceptionally(
        new HttpError(
            HttpStatus.PAYLOAD_TOO_LARGE_413,
            "InvalidRequestError",
            "The body is larger than the limit of " + (Json.MAX_MESSAGE_BYTES >> 20) + " MB"));
  }

  private Intake.Share share() {
    if (share == null) {
      share = intake.share();
      whenOver(share::close);
    }
    return share;
  }
}
