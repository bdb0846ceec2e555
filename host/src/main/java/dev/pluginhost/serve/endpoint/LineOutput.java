package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.base.json.Pieces;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.serve.http.Backlog;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;

/** The way to an agent that speaks stdio. What it has not read yet is bounded. */
public final class LineOutput implements Outlet {
  private static final Logger log = MaskedLogger.of(LineOutput.class);

  /** With this many messages unread, notices are dropped. */
  static final int MAX_NOTICES = 256;

  /** With this many, no further request is taken. */
  static final int MAX_MESSAGES = 10_000;

  /** An answer that is no longer than this is cheaper to keep than to explain. */
  private static final int SMALL_BYTES = 4096;

  private final OutputStream out;
  private final Executor writer;
  private final long maxBytes;
  private final AtomicInteger unreadMessages = new AtomicInteger();
  private final AtomicLong unreadBytes = new AtomicLong();
  private final CompletableFuture<Void> broken = new CompletableFuture<>();

  public LineOutput(OutputStream out, Executor executor) {
    this(out, executor, Backlog.LIMIT);
  }

  LineOutput(OutputStream out, Executor executor, long maxBytes) {
    this.out = out;
    this.writer = MoreExecutors.newSequentialExecutor(executor);
    this.maxBytes = maxBytes;
  }

  @Override
  public void send(JsonNode message) {
    enqueue(lineOf(message));
  }

  @Override
  public void offer(JsonNode message) {
    if (unreadMessages.get() < MAX_NOTICES && unreadBytes.get() <= maxBytes) {
      send(message);
    }
  }

  /** Sends the response to a request or a batch, or else says why it is lost. */
  public void answer(JsonNode request, JsonNode response) {
    List<byte[]> line = lineOf(response);
    if (unreadBytes.get() <= maxBytes || Pieces.length(line) <= SMALL_BYTES) {
      enqueue(line);
      return;
    }
    String reason =
        "An answer was dropped, since the agent has left more than the limit of %s MB unread"
            .formatted(maxBytes >> 20);
    log.warn("{}", reason);
    send(Unanswered.mayHaveRun(request, reason));
  }

  /** Blocks while the agent is past a limit, so that none of its further requests runs in vain. */
  public void awaitRoom() {
    if (unreadMessages.get() >= MAX_MESSAGES || unreadBytes.get() > maxBytes) {
      flushed().join();
    }
  }

  /** Completes when all that was sent so far has been written, or has failed to be. */
  public CompletableFuture<Void> flushed() {
    return CompletableFuture.runAsync(() -> {}, writer);
  }

  /** Completes when the agent is found to be gone. */
  public CompletableFuture<Void> broken() {
    return broken;
  }

  private static List<byte[]> lineOf(JsonNode message) {
    return Pieces.of("", message, "\n");
  }

  private void enqueue(List<byte[]> line) {
    unreadMessages.incrementAndGet();
    unreadBytes.addAndGet(Pieces.length(line));
    writer.execute(() -> write(line));
  }

  private void write(List<byte[]> line) {
    try {
      for (byte[] piece : line) {
        out.write(piece);
      }
      out.flush();
    } catch (IOException agentIsGone) {
      broken.complete(null);
    } finally {
      unreadMessages.decrementAndGet();
      unreadBytes.addAndGet(-Pieces.length(line));
    }
  }
}
