package dev.pluginhost.serve.http;

import dev.pluginhost.base.json.Pieces;
import dev.pluginhost.base.masking.MaskedLogger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IteratingCallback;
import org.slf4j.Logger;

/** The body of one response on its way out, at its client's pace. No method blocks. */
final class Outflow extends IteratingCallback {
  private static final Logger log = MaskedLogger.of(Outflow.class);

  /** Before each write to a socket, the JDK copies all that it was given. */
  static final int SLICE_BYTES = 64 << 10;

  private static final int MAX_NOTICE_BYTES = 1 << 20;

  private final Content.Sink sink;
  private final EndPoint peer;
  private final Callback done;
  private final Backlog backlog;
  private final Queue<byte[]> pieces = new ArrayDeque<>();
  private long bytes;

  /** How much of the first piece has been handed to Jetty. */
  private int offset;

  private boolean closed;
  private boolean discarded;

  Outflow(Response response, Callback done, Backlog backlog) {
    this(
        response,
        response.getRequest().getConnectionMetaData().getConnection().getEndPoint(),
        done,
        backlog);
  }

  Outflow(Content.Sink sink, EndPoint peer, Callback done, Backlog backlog) {
    this.sink = sink;
    this.peer = peer;
    this.done = done;
    this.backlog = backlog;
  }

  void write(List<byte[]> message) {
    List<Outflow> overdue;
    synchronized (backlog) {
      if (closed) {
        return;
      }
      pieces.addAll(message);
      bytes += Pieces.length(message);
      overdue = backlog.hold(this, message);
    }
    overdue.forEach(Outflow::hangUp);
    iterate();
  }

  /** Ends the response after what has been written. */
  void end() {
    synchronized (backlog) {
      closed = true;
    }
    iterate();
  }

  boolean takesMore() {
    synchronized (backlog) {
      return !closed;
    }
  }

  /** How much waits behind the piece that the client is reading. */
  long queuedBytes() {
    synchronized (backlog) {
      return pieces.isEmpty() ? 0 : bytes - pieces.element().length;
    }
  }

  /** Whether a message that may be dropped should be. */
  boolean isFarBehind() {
    return queuedBytes() > MAX_NOTICE_BYTES;
  }

  void discard() {
    synchronized (backlog) {
      closed = true;
      discarded = true;
      pieces.forEach(backlog::release);
      pieces.clear();
      backlog.onEmpty(this);
    }
  }

  @Override
  protected Action process() throws EofException {
    ByteBuffer slice;
    synchronized (backlog) {
      if (discarded) {
        throw new EofException("The response was given up");
      }
      while (!pieces.isEmpty() && offset == pieces.element().length) {
        backlog.release(pieces.remove());
        bytes -= offset;
        offset = 0;
      }
      if (pieces.isEmpty()) {
        backlog.onEmpty(this);
        return closed ? Action.SUCCEEDED : Action.IDLE;
      }
      byte[] piece = pieces.element();
      slice = ByteBuffer.wrap(piece, offset, Math.min(SLICE_BYTES, piece.length - offset));
      offset = slice.limit();
      backlog.onMoved(this);
    }
    sink.write(false, slice, this);
    return Action.SCHEDULED;
  }

  @Override
  protected void onCompleteSuccess() {
    done.succeeded();
  }

  @Override
  protected void onCompleteFailure(Throwable clientIsGone) {
    discard();
    done.failed(new EofException(clientIsGone));
  }

  private void hangUp() {
    log.warn(
        "Hung up on the client at {}, which does not read its response: the limit of {} MB of unread answers is reached",
        peer.getRemoteSocketAddress(),
        Backlog.LIMIT >> 20);
    peer.close();
    iterate();
  }
}
