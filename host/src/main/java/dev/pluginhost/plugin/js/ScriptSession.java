package dev.pluginhost.plugin.js;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.OutputLimiter;
import dev.pluginhost.plugin.js.npm.SuppliedPackages;
import dev.pluginhost.plugin.js.pool.RealmLink;
import dev.pluginhost.plugin.js.pool.RealmListener;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.plugin.js.protocol.Frame.Kind;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The conversation with one run of a plugin's script: requests both ways, until its realm ends. */
final class ScriptSession implements RealmListener, RunSupervisor.Run {
  /** A script holds a request several times over: as text, parsed, and to see what it changed. */
  private static final int HEAP_PER_CHAR = 8;

  /** What the script's plugin has to know. No method may block. */
  interface Owner extends ScriptQuestions.Owner {
    void onManifest(ScriptSession from, JsonNode manifest);

    /** The script has answered its last open request, whose caller is yet to hear. */
    void onIdle(ScriptSession from);
  }

  private record Pending(CompletableFuture<JsonNode> reply, @Nullable ToolCall call) {}

  private final Owner owner;
  private final HostCalls host;
  private final ScriptQuestions questions;
  private final Executor executor;
  private final ScriptRequests requests;
  private final OutputLimiter logged;

  /** What the requests that the script has not answered may take of the heap that plugins share. */
  private final Allowance backlog;

  /** Their lengths. One that was cancelled stays until the script has got to it. */
  private final Map<Long, Integer> unanswered = new ConcurrentHashMap<>();

  private final Map<Long, Pending> pending = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final CompletableFuture<String> ended = new CompletableFuture<>();
  private final CompletableFuture<RealmLink> link = new CompletableFuture<>();
  private volatile boolean endedBlameless;

  ScriptSession(
      Owner owner,
      HostCalls host,
      SuppliedPackages packages,
      JsServices services,
      int heapMegabytes) {
    this.owner = owner;
    this.host = host;
    questions = new ScriptQuestions(owner, packages, host);
    executor = services.executor();
    requests = new ScriptRequests(host, executor);
    logged =
        new OutputLimiter(
            note -> host.log("info", note), () -> services.scheduler().elapsed().toNanos());
    backlog = new Allowance(((long) heapMegabytes << 20) / HEAP_PER_CHAR);
  }

  void attach(RealmLink realm) {
    link.complete(realm);
  }

  CompletableFuture<JsonNode> request(String method, ObjectNode params, @Nullable ToolCall call) {
    return request(method, params, List.of(), call);
  }

  /**
   * Cancelling the reply aborts the request in the script. May block, if it is for a call.
   *
   * @param attachments large values, which the script parses only if it reads them
   */
  CompletableFuture<JsonNode> request(
      String method, ObjectNode params, List<JsonNode> attachments, @Nullable ToolCall call) {
    long id = lastId.incrementAndGet();
    ObjectNode message = Json.object().put("id", id).put("method", method).set("params", params);
    Frame frame = link.join().frame(Kind.MESSAGE, message).with(attachments);
    if (!backlog.tryTake(frame.json().length())) {
      return CompletableFuture.failedFuture(
          ScriptException.notRun(
              "its open calls would pass its limit of %d characters (pluginHost.pluginHeapMegabytes)"
                  .formatted(backlog.total())));
    }
    unanswered.put(id, frame.json().length());
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    Futures.whenDone(reply, () -> settle(id));
    Futures.whenCancelled(
        reply,
        () -> {
          tell("cancel", Json.object().put("id", id));
          send(Kind.ABANDONED, Json.object());
        });
    pending.put(id, new Pending(reply, call));
    if (ended.isDone()) {
      reply.completeExceptionally(call == null ? cutOff() : ScriptException.notRun(ended.join()));
    } else if (call == null) {
      link.join().send(frame);
    } else {
      link.join().sendNow(frame);
    }
    return reply;
  }

  /** Waits for what fails with a {@link ScriptException}. An interrupt cancels it. */
  static <T> T await(CompletableFuture<T> reply) throws ScriptException, InterruptedException {
    try {
      return reply.get();
    } catch (InterruptedException e) {
      reply.cancel(false);
      throw e;
    } catch (ExecutionException e) {
      throw (ScriptException) Futures.unwrap(e);
    }
  }

  /** Sends what needs no answer. A script that is far behind loses events, and nothing else. */
  void tell(String method, ObjectNode params) {
    send(
        method.equals("event") ? Kind.EVENT : Kind.MESSAGE,
        Json.object().put("method", method).set("params", params));
  }

  boolean lackedAnInstall() {
    return questions.lackedAnInstall();
  }

  /** Completes once the run has ended, and holds no port any longer. */
  CompletableFuture<Void> released() {
    return link.thenCompose(RealmLink::released);
  }

  /** Ends a load that another is to take the place of. */
  void closeToLoadAgain(String reason) {
    onEnd(reason, true);
    close(reason);
  }

  @Override
  public CompletableFuture<String> ended() {
    return ended;
  }

  @Override
  public boolean wasInstalling() {
    return questions.wasInstalling();
  }

  @Override
  public CompletableFuture<?> dispose() {
    return request("dispose", Json.object(), null);
  }

  @Override
  public void close(String reason) {
    onEnd(reason, false);
    Futures.whenDone(link, RealmLink::close, never -> {});
  }

  @Override
  public boolean isWorking() {
    return !pending.isEmpty();
  }

  @Override
  public void onEnd(String reason, boolean blameless) {
    if (blameless) {
      endedBlameless = true;
    }
    ended.complete(reason);
    pending.values().forEach(request -> request.reply().completeExceptionally(cutOff()));
  }

  private ScriptException cutOff() {
    return ScriptException.cutOff(ended.join(), endedBlameless);
  }

  @Override
  public void onFrame(Frame frame) throws IOException {
    JsonNode payload = frame.payload();
    switch (frame.kind()) {
      case MESSAGE -> onMessage(payload, frame.json().length());
      case OUTPUT -> host.log("info", payload.path("text").asText());
      case IMPORTED ->
          questions.noteImport(
              payload.path("path").asText(), file -> payload.path("stamp").asText());
      case PACKAGE, NATIVE, LISTEN, WATCH ->
          executor.execute(() -> send(Kind.ANSWER, questions.answer(this, frame.kind(), payload)));
      default -> throw new IOException("a realm cannot send " + frame.kind());
    }
  }

  private void onMessage(JsonNode message, int length) {
    JsonNode params = message.path("params");
    Pending concerned = pending.get(params.path("request").asLong());
    ToolCall call = concerned == null ? null : concerned.call();
    switch (message.path("method").asText()) {
      case "" -> onReply(message);
      case "manifest" -> owner.onManifest(this, params);
      case "log" -> {
        if (logged.admit()) {
          host.log(params.path("level").asText(), params.path("text").asText());
        }
      }
      case "progress" -> {
        if (call != null) {
          call.progress(params.path("text").asText());
        }
      }
      default -> requests.accept(message, length, call, link.join());
    }
  }

  private void onReply(JsonNode message) {
    long id = message.path("id").asLong();
    // Removed first, so that the session is idle by the time that its caller goes on.
    backlog.giveBack(requireNonNullElse(unanswered.remove(id), 0));
    Pending request = settle(id);
    if (request != null && message.has("error")) {
      request.reply().completeExceptionally(new ScriptException(message.path("error").asText()));
    } else if (request != null) {
      request.reply().complete(message.path("result"));
    }
  }

  private @Nullable Pending settle(long id) {
    Pending request = pending.remove(id);
    if (request != null && pending.isEmpty()) {
      owner.onIdle(this);
    }
    return request;
  }

  private void send(Kind kind, JsonNode payload) {
    link.join().send(kind, payload);
  }
}
