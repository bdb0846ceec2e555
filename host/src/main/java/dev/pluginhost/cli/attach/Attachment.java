package dev.pluginhost.cli.attach;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Pending;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.LineSplitter;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.Envelope;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.serve.endpoint.LineOutput;
import dev.pluginhost.serve.endpoint.Unanswered;
import dev.pluginhost.serve.endpoint.Visitors;
import dev.pluginhost.serve.hook.HookTool;
import dev.pluginhost.upstream.transport.http.ModernRequest;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Relays one agent's messages, whatever they are, between stdio and the host's HTTP endpoint. */
final class Attachment {
  private static final String ENDPOINT = "/mcp";
  private static final String SESSION = "Mcp-Session-Id";
  private static final Map<String, String> ACCEPT =
      Map.of("Accept", "application/json, text/event-stream");
  private static final Duration LOOK_FOR_HOST = Duration.ofMillis(500);

  /** A script that pipes its requests in closes the input before the answers are there. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(15);

  private static final Duration GOODBYE_WITHIN = Duration.ofSeconds(2);

  private final SharedHost host;
  private final AttachedHooks hooks;
  private final LineOutput output;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());
  private final Pending open = new Pending();

  /** The messages that wait for an answer, each of which gets one and no more. */
  private final Set<JsonNode> unanswered = Collections.synchronizedSet(Sets.newIdentityHashSet());

  /** The stateless revisions cancel a request by closing its connection. */
  private final Map<JsonNode, HttpURLConnection> stateless = new ConcurrentHashMap<>();

  private final AtomicBoolean listening = new AtomicBoolean();
  private volatile JsonNode greeting = MissingNode.getInstance();
  private volatile Map<String, String> session = Map.of();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final CompletableFuture<Void> goodbye = ended.thenRunAsync(this::endSession, threads);

  Attachment(SharedHost host, OutputStream out) {
    this.host = host;
    this.hooks = new AttachedHooks(host);
    this.output = new LineOutput(out, threads);
    Futures.whenDone(output.broken(), () -> ended.complete(null));
  }

  /** Serves until {@code in} ends. */
  void serve(InputStream in) throws IOException {
    try {
      new LineSplitter(Json.MAX_MESSAGE_BYTES, false, this::receive).drain(in);
      open.allDone()
          .thenCompose(answered -> output.flushed())
          .completeOnTimeout(null, LAST_ANSWERS.toMillis(), MILLISECONDS)
          .join();
    } finally {
      end();
    }
  }

  /** The host then cancels the agent's calls, and ends the processes that it had to itself. */
  void end() {
    List.copyOf(unanswered).stream()
        .filter(message -> !isSubscription(message))
        .forEach(
            message ->
                answer(
                    message,
                    Unanswered.mayHaveRun(message, "attach was ended before the answer came")));
    ended.complete(null);
    CompletableFuture.allOf(goodbye, output.flushed())
        .completeOnTimeout(null, GOODBYE_WITHIN.toMillis(), MILLISECONDS)
        .join();
  }

  private void endSession() {
    try {
      Optional<HostClient> running = session.isEmpty() ? Optional.empty() : host.running();
      if (running.isPresent()) {
        running.get().delete(ENDPOINT, session);
      }
    } catch (IOException hostIsGone) {
      // Its calls and processes have gone with it.
    }
  }

  private void receive(byte[] line, boolean whole) {
    output.awaitRoom();
    JsonNode message;
    try {
      if (!whole) {
        throw new IOException(
            "it is larger than the limit of " + (Json.MAX_MESSAGE_BYTES >> 20) + " MB");
      }
      message = Json.parse(line);
    } catch (IOException e) {
      JsonNode id = Envelope.requestId(line).orElse(NullNode.getInstance());
      output.send(
          JsonRpc.error(id, JsonRpc.PARSE_ERROR, "The line cannot be read: " + Json.reason(e)));
      return;
    }
    if (message.isMissingNode() || (isCancellation(message) && withdraws(message))) {
      return;
    }
    boolean asks = !Unanswered.requestsIn(message).isEmpty();
    if (asks) {
      unanswered.add(message);
    }
    CompletableFuture<Void> sent = new CompletableFuture<>();
    CompletableFuture<Void> answered =
        CompletableFuture.runAsync(() -> relay(message, line, sent), threads);
    if (!isSubscription(message)) {
      open.add(answered);
    }
    // Messages reach the host in the agent's order, and none before the session exists.
    boolean overlaps = asks && !isGreeting(message);
    (overlaps ? CompletableFuture.anyOf(sent, answered) : answered).join();
  }

  /** Returns whether that is all there is to do, as it is for a stateless request. */
  private boolean withdraws(JsonNode cancellation) {
    JsonNode id = cancellation.path("params").path("requestId");
    unanswered.removeIf(request -> request.isObject() && request.path("id").equals(id));
    HttpURLConnection connection = stateless.get(id);
    if (connection == null) {
      return false;
    }
    threads.execute(connection::disconnect);
    return true;
  }

  private void relay(JsonNode message, byte[] line, CompletableFuture<Void> sent) {
    JsonNode id = message.path("id");
    try {
      if (HookTool.isCalledBy(message)) {
        sent.complete(null);
        answer(message, hooks.answer(message));
        return;
      }
      HttpURLConnection response = post(message, hooks.marked(message, line), sent);
      while (isSubscription(message) && HostEvents.areIn(response)) {
        copyUntilBroken(message, response);
        do {
          Uninterruptibles.sleepUninterruptibly(LOOK_FOR_HOST);
        } while (!ended.isDone() && unanswered.contains(message) && host.running().isEmpty());
        if (ended.isDone() || !unanswered.contains(message)) {
          return;
        }
        response = post(message, line, sent);
      }
      copy(message, response);
      if (unanswered.contains(message)) {
        throw new EOFException("The response ended without an answer");
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      answer(message, explain(message, e));
    } finally {
      unanswered.remove(message);
      stateless.remove(id);
    }
  }

  private HttpURLConnection post(JsonNode message, byte[] line, CompletableFuture<Void> sent)
      throws IOException {
    Optional<ModernRequest> modern = ModernRequest.of(line);
    Consumer<HttpURLConnection> onSent =
        connection -> {
          if (modern.isPresent() && message.has("id")) {
            stateless.put(message.path("id"), connection);
          }
          sent.complete(null);
        };
    if (modern.isPresent()) {
      return host.post(ENDPOINT, accepting(modern.get().headers()), modern.get().body(), onSent);
    }
    if (isGreeting(message)) {
      greeting = message;
      return greet();
    }
    if (session.isEmpty() && !greeting.isMissingNode()) {
      greet().disconnect();
    }
    HttpURLConnection response = host.post(ENDPOINT, accepting(session), line, onSent);
    if (response.getResponseCode() != HttpURLConnection.HTTP_NOT_FOUND || session.isEmpty()) {
      return response;
    }
    // A session outlives restarts, but not a change of the token. The host turns a request of an
    // unknown session away before it looks at it, and has no other 404 for one that has a session.
    response.disconnect();
    greet().disconnect();
    return host.post(ENDPOINT, accepting(session), line, onSent);
  }

  private HttpURLConnection greet() throws IOException {
    HttpURLConnection response = host.post(ENDPOINT, ACCEPT, Json.bytes(greeting), sent -> {});
    String id = response.getHeaderField(SESSION);
    if (id != null) {
      session = Map.of(SESSION, id);
      if (listening.compareAndSet(false, true)) {
        threads.execute(this::listen);
      }
    }
    return response;
  }

  /**
   * Passes on the notices of one host after another. It starts none, so that {@code stop} has its
   * effect.
   */
  private void listen() {
    for (; !ended.isDone(); Uninterruptibles.sleepUninterruptibly(LOOK_FOR_HOST)) {
      try {
        Optional<HostClient> running = host.running();
        if (running.isPresent()) {
          HttpURLConnection notices = running.get().stream(ENDPOINT, accepting(session));
          if (notices.getHeaderField(Visitors.FORGOTTEN) != null) {
            host.forget();
          }
          copyUntilBroken(MissingNode.getInstance(), notices);
        }
      } catch (IOException noHostNow) {
        // The next request says what is wrong.
      }
    }
  }

  private void copyUntilBroken(JsonNode message, HttpURLConnection stream) {
    try {
      copyEvents(message, stream);
    } catch (IOException hostIsGone) {
      stream.disconnect();
    }
  }

  private void copy(JsonNode message, HttpURLConnection response) throws IOException {
    if (HostEvents.areIn(response)) {
      copyEvents(message, response);
      return;
    }
    int status = response.getResponseCode();
    JsonNode body = HostClient.body(response);
    if (status >= 400 && !body.hasNonNull("id")) {
      answer(message, refusal(message, status, body));
    } else if (!body.isMissingNode()) {
      answer(message, body);
    }
  }

  private void copyEvents(JsonNode message, HttpURLConnection response) throws IOException {
    HostEvents.read(
        response,
        event -> {
          if (event.has("method")) {
            // Waiting for the agent leaves it to the host to drop what is too much.
            output.send(event);
            output.flushed().join();
          } else {
            answer(message, event);
          }
        });
  }

  private void answer(JsonNode message, JsonNode response) {
    if (unanswered.remove(message)) {
      output.answer(message, response);
    }
  }

  /** A refusal names no request, and the agent would wait for ever. */
  private static JsonNode refusal(JsonNode message, int status, JsonNode body) {
    JsonNode error = body.has("error") ? body.path("error") : body;
    String text = error.path("message").asText("HTTP " + status);
    if (status == HttpURLConnection.HTTP_INTERNAL_ERROR) {
      return Unanswered.mayHaveRun(message, text);
    }
    int code = error.path("code").asInt(JsonRpc.INTERNAL_ERROR);
    return Unanswered.responseTo(
        message, request -> Unanswered.fault(Undelivered.NOT_RUN, code, text));
  }

  private static JsonNode explain(JsonNode message, Throwable cause) {
    return cause instanceof SharedHost.NotSentException
        ? Unanswered.notRun(message, "plugin-host cannot be reached: " + Text.of(cause))
        : Unanswered.mayHaveRun(message, "plugin-host ended or hung up before it answered");
  }

  private static Map<String, String> accepting(Map<String, String> headers) {
    return ImmutableMap.<String, String>builder().putAll(ACCEPT).putAll(headers).buildOrThrow();
  }

  private static boolean isGreeting(JsonNode message) {
    return message.path("method").asText().equals("initialize");
  }

  private static boolean isCancellation(JsonNode message) {
    return message.path("method").asText().equals("notifications/cancelled");
  }

  private static boolean isSubscription(JsonNode message) {
    return message.path("method").asText().equals("subscriptions/listen");
  }
}
