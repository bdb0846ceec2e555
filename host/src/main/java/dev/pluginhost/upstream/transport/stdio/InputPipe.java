package dev.pluginhost.upstream.transport.stdio;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.MoreExecutors;
import dev.pluginhost.protocol.message.Envelope;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A child's standard input, written in order and without blocking. A change of threads costs more
 * than the rest of a call, so a message that is sure to fit in the pipe is written at once. The
 * child has read all up to the last request that it answered, which tells how full the pipe can be.
 */
final class InputPipe {
  /** Half of the smallest pipe, which is that of Windows. */
  private static final int SURE_ROOM = 2048;

  /** POSIX makes a write of up to this many bytes to a pipe all or nothing. */
  private static final int ATOMIC_WRITE_BYTES = 512;

  /** To find the id of a longer answer would cost more than it saves. */
  private static final int LONGEST_RECEIPT = 16 << 10;

  private static final int MAX_UNCONFIRMED = 64;

  /** A message's id if it is a request, and the count of bytes that were given up to its end. */
  private record Given(Supplier<Optional<JsonNode>> id, long end) {}

  private final OutputStream pipe;
  private final Executor writer;
  private final BooleanSupplier ending;

  /** Newest first. */
  private final Deque<Given> unconfirmed = new ArrayDeque<>();

  private final AtomicReference<byte @Nullable []> receipt = new AtomicReference<>();
  private long given;
  private long read;
  private int queued;

  /** Nothing more is written once the child is {@code ending}. */
  InputPipe(OutputStream pipe, Executor executor, BooleanSupplier ending) {
    this.ending = ending;
    this.pipe = pipe;
    this.writer = MoreExecutors.newSequentialExecutor(executor);
  }

  /** Whether the line was written. If not, or if this is cancelled in time, no message arrived. */
  synchronized CompletableFuture<Boolean> write(byte[] message) {
    given += message.length + 1;
    if (given - read > SURE_ROOM) {
      readReceipt();
    }
    if (message.length <= LONGEST_RECEIPT) {
      unconfirmed.addFirst(new Given(Suppliers.memoize(() -> Envelope.requestId(message)), given));
    }
    if (unconfirmed.size() > MAX_UNCONFIRMED) {
      unconfirmed.removeLast();
    }
    if (queued == 0 && given - read <= SURE_ROOM) {
      return CompletableFuture.completedFuture(writeNow(message));
    }
    CompletableFuture<Boolean> written = new CompletableFuture<>();
    queued++;
    writer.execute(
        () -> {
          boolean whole = !written.isCancelled() && writeNow(message);
          synchronized (this) {
            queued--;
          }
          written.complete(whole);
        });
    return written;
  }

  /** Takes note of a message from the child. It is looked into only if room runs short. */
  void onOutput(byte[] message) {
    if (message.length <= LONGEST_RECEIPT) {
      receipt.set(message);
    }
  }

  private void readReceipt() {
    Optional<JsonNode> id =
        Optional.ofNullable(receipt.getAndSet(null)).flatMap(Envelope::answeredId);
    if (id.isEmpty()) {
      return;
    }
    for (Given request : unconfirmed) {
      if (request.id().get().equals(id)) {
        read = request.end();
        break;
      }
    }
    while (!unconfirmed.isEmpty() && unconfirmed.getLast().end() <= read) {
      unconfirmed.removeLast();
    }
  }

  /** The closing brace goes last and atomically, so a write that fails has delivered no message. */
  private boolean writeNow(byte[] message) {
    if (ending.getAsBoolean()) {
      return false;
    }
    int head = message.length < ATOMIC_WRITE_BYTES ? 0 : message.length - 1;
    try {
      if (head > 0) {
        pipe.write(message, 0, head);
        pipe.flush();
      }
      // In one piece, or a close in between would flush a whole message and fail this write.
      byte[] rest = Arrays.copyOfRange(message, head, message.length + 1);
      rest[rest.length - 1] = '\n';
      pipe.write(rest);
      pipe.flush();
      return true;
    } catch (IOException closed) {
      return false;
    }
  }
}
