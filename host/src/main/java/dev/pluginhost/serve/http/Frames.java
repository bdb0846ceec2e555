package dev.pluginhost.serve.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.Pieces;
import dev.pluginhost.base.masking.MaskedLogger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * A connection that has left HTTP for frames in both directions. A frame is its payload's length, a
 * number, and the payload. The first two are 32 bits each, big-endian.
 */
public final class Frames extends AbstractConnection {
  private static final Logger log = MaskedLogger.of(Frames.class);
  private static final int HEADER_BYTES = 8;
  private static final int BUFFER_BYTES = 16 << 10;

  /** Takes the frames, in order, on the thread that reads every socket. It must never wait. */
  public interface Receiver {
    /**
     * The next frame is read when the result completes.
     *
     * @param release to be run when the payload, and all that was made of it, is no longer held
     */
    CompletableFuture<?> receive(int number, byte[] payload, Runnable release);

    /** There was no room for this frame, which has been skipped. */
    void refuse(int number, String reason);

    void closed();
  }

  /** A frame whose payload is still arriving. One that is being skipped has none. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Incoming(int number, byte @Nullable [] payload, Runnable release) {}

  private final Intake intake;
  private final Outflow outflow;
  private final ByteBuffer buffer = BufferUtil.allocate(BUFFER_BYTES);
  private final Callback readable =
      Callback.from(InvocationType.NON_BLOCKING, this::onFillable, this::fail);
  private final Function<Frames, Receiver> taker;
  private final CompletableFuture<Receiver> receiver = new CompletableFuture<>();
  private volatile @Nullable Incoming incoming;
  private int missing;

  Frames(
      EndPoint peer,
      Executor executor,
      Backlog backlog,
      Intake intake,
      Function<Frames, Receiver> taker) {
    super(peer, executor);
    this.taker = taker;
    this.intake = intake;
    this.outflow =
        new Outflow(
            (last, bytes, done) -> peer.write(done, bytes),
            peer,
            Callback.from(peer::close),
            backlog);
  }

  /** Never blocks. A client that leaves too much unread is hung up on. */
  public void send(int number, List<byte[]> payload) {
    // A small frame is one write, and a large payload is not copied.
    int joined = !payload.isEmpty() && payload.get(0).length <= BUFFER_BYTES ? 1 : 0;
    byte[] start = joined == 0 ? new byte[0] : payload.get(0);
    List<byte[]> frame = new ArrayList<>();
    frame.add(
        ByteBuffer.allocate(HEADER_BYTES + start.length)
            .putInt(Math.toIntExact(Pieces.length(payload)))
            .putInt(number)
            .put(start)
            .array());
    frame.addAll(payload.subList(joined, payload.size()));
    outflow.write(frame);
  }

  /** Whether what may be dropped should be. */
  public boolean isFarBehind() {
    return outflow.isFarBehind();
  }

  @Override
  public void onOpen() {
    super.onOpen();
    // The system closes a local connection however its client ends.
    getEndPoint().setIdleTimeout(0);
    // Only now, so that it is sure to hear of the close.
    receiver.complete(taker.apply(this));
    fillInterested(readable);
  }

  @Override
  public void onClose(@Nullable Throwable cause) {
    super.onClose(cause);
    outflow.discard();
    Incoming cutOff = incoming;
    if (cutOff != null) {
      cutOff.release().run();
    }
    Futures.whenDone(receiver, () -> getExecutor().execute(receiver.join()::closed));
  }

  @Override
  public void onFillable() {
    try {
      while (true) {
        CompletableFuture<?> taken = takeFrame();
        if (taken == null && !fill()) {
          return;
        }
        if (taken != null && (!taken.isDone() || taken.isCompletedExceptionally())) {
          Futures.whenDone(taken, done -> onFillable(), this::fail);
          return;
        }
      }
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
  }

  /** Returns whether more has come. If not, this is called back or closed. */
  private boolean fill() throws IOException {
    int count = getEndPoint().fill(buffer);
    if (count == 0) {
      fillInterested(readable);
    } else if (count < 0) {
      getEndPoint().close();
    }
    return count > 0;
  }

  /** Null if the buffer does not complete a frame. */
  private @Nullable CompletableFuture<?> takeFrame() throws IOException {
    Incoming frame = incoming;
    if (frame == null) {
      if (buffer.remaining() < HEADER_BYTES) {
        BufferUtil.compact(buffer);
        return null;
      }
      missing = buffer.getInt();
      frame = begin(buffer.getInt(), missing);
      incoming = frame;
    }
    byte[] payload = frame.payload();
    int count = Math.min(missing, buffer.remaining());
    if (payload == null) {
      buffer.position(buffer.position() + count);
    } else {
      buffer.get(payload, payload.length - missing, count);
    }
    missing -= count;
    if (missing > 0) {
      return null;
    }
    incoming = null;
    if (payload != null) {
      return receiver.join().receive(frame.number(), payload, frame.release());
    }
    receiver.join().refuse(frame.number(), Intake.REFUSAL);
    return completedFuture(null);
  }

  private Incoming begin(int number, int length) throws IOException {
    if (length < 0 || length > Json.MAX_MESSAGE_BYTES) {
      throw new IOException("A frame is larger than the limit");
    }
    if (length <= Intake.SMALL_BYTES) {
      return new Incoming(number, new byte[length], () -> {});
    }
    Intake.Share share = intake.share();
    if (share.growTo(length)) {
      return new Incoming(number, new byte[length], share::close);
    }
    share.close();
    return new Incoming(number, null, () -> {});
  }

  private void fail(Throwable cause) {
    if (!(cause instanceof IOException)) {
      log.error("A link failed", cause);
    }
    getEndPoint().close(cause);
  }
}
