package dev.pluginhost.upstream.transport.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pluginhost.api.transport.CloseReason;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.LineSplitter;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.Envelope;
import dev.pluginhost.protocol.message.OversizedMessage;
import dev.pluginhost.upstream.process.ChildProcess;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** The three pipes of one child. */
final class StdioTransport implements Transport {
  private static final int MAX_DIAGNOSTIC_BYTES = 4096;

  /** How long the other signs of an end may trail the first: exit code, last answer, last words. */
  private static final Duration TRAILING = Duration.ofMillis(200);

  private static final String HOST_IS_FULL =
      "the host ran out of memory while it read a message, which is no fault of the server; give it more with -Xmx";

  private final ChildProcess child;
  private final Process process;
  private final TransportListener listener;
  private final Executor executor;
  private final InputPipe input;
  private final CountDownLatch outputsOpen = new CountDownLatch(2);
  private final AtomicBoolean ending = new AtomicBoolean();
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  private StdioTransport(ChildProcess child, TransportListener listener, Executor executor) {
    this.child = child;
    this.process = child.process();
    this.listener = listener;
    this.executor = executor;
    this.input = new InputPipe(process.getOutputStream(), executor, ending::get);
  }

  static StdioTransport start(ChildProcess child, TransportListener listener, Executor executor) {
    StdioTransport transport = new StdioTransport(child, listener, executor);
    executor.execute(transport::readMessages);
    executor.execute(transport::readDiagnostics);
    // A grandchild may hold the pipes open, so the exit is watched as well.
    Futures.whenDone(
        child.process().onExit(),
        () -> executor.execute(() -> transport.drop("the process exited")));
    return transport;
  }

  @Override
  public CompletableFuture<SendOutcome> send(byte[] message) {
    return Futures.then(
        input.write(message), written -> written ? completedFuture(SendOutcome.SENT) : notSent());
  }

  /** The reason, with the exit code, follows within moments. */
  private CompletableFuture<SendOutcome> notSent() {
    executor.execute(() -> drop("the process closed its standard input"));
    return ended.thenApply(SendOutcome.NotSent::new);
  }

  private void readMessages() {
    String sign = "the host failed to take in a message";
    try {
      relayMessages();
      sign = "the process closed its standard output";
    } catch (OutOfMemoryError full) {
      sign = HOST_IS_FULL;
    } finally {
      // However the reading has ended, nobody would read the next message.
      drop(sign);
    }
  }

  private void relayMessages() {
    OversizedMessage oversized = new OversizedMessage(Envelope::answeredId);
    read(
        process.getInputStream(),
        Json.MAX_MESSAGE_BYTES,
        new LineSplitter.Sink() {
          @Override
          public void line(byte[] line, boolean whole) {
            if (!whole) {
              oversized.began(line);
            } else if (line.length > 0 && !ended.isDone()) {
              input.onOutput(line);
              listener.onMessage(line);
            }
          }

          @Override
          public void overlongLineEnded(byte[] tail) {
            String problem = "The server ran the call, but its answer " + OversizedMessage.PROBLEM;
            oversized
                .idGiven(tail)
                .ifPresentOrElse(
                    id ->
                        line(
                            Json.bytes(
                                Undelivered.MAY_HAVE_RUN.reply(false, problem).toResponse(id)),
                            true),
                    () ->
                        listener.onDiagnostic(
                            "A message was skipped: it " + OversizedMessage.PROBLEM));
          }
        });
  }

  private void readDiagnostics() {
    read(
        process.getErrorStream(),
        MAX_DIAGNOSTIC_BYTES,
        (line, whole) -> listener.onDiagnostic(new String(line, UTF_8)));
  }

  private void read(InputStream pipe, int lineLimit, LineSplitter.Sink sink) {
    try (pipe) {
      new LineSplitter(lineLimit, false, sink).drain(pipe);
    } catch (IOException broken) {
      // A broken pipe ends as a closed one does.
    } finally {
      outputsOpen.countDown();
    }
  }

  private void drop(String firstSign) {
    if (!ending.compareAndSet(false, true)) {
      return;
    }
    CloseReason reason = CloseReason.of(firstSign);
    try {
      // If the host has stopped reading, an exit is only the result of that.
      if (!firstSign.equals(HOST_IS_FULL) && process.waitFor(TRAILING.toMillis(), MILLISECONDS)) {
        reason = CloseReason.exited(process.exitValue());
        outputsOpen.await(TRAILING.toMillis(), MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try {
      listener.onClosed(reason);
    } finally {
      end(reason.message());
    }
  }

  @Override
  public void close() {
    ending.set(true);
    end("the host closed the connection");
  }

  private void end(String reason) {
    ended.complete(reason);
    child.end();
  }
}
