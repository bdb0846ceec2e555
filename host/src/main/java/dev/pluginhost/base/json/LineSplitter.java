package dev.pluginhost.base.json;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts bytes into lines at LF or CRLF, however they are chunked, and holds no more than a limit.
 */
public final class LineSplitter {
  /** Takes the lines, without their endings. */
  @FunctionalInterface
  public interface Sink {
    /** A line past the limit is handed over at once, cut there, and the rest of it is dropped. */
    void line(byte[] line, boolean whole);

    /** Gets the last bytes of a line that was past the limit. */
    default void overlongLineEnded(byte[] tail) {}
  }

  private static final int TAIL_BYTES = 256;

  private final int limit;
  private final boolean loneReturnEndsLine;
  private final Sink sink;
  private ByteArrayOutputStream partial = new ByteArrayOutputStream();
  private boolean overflowed;
  private byte[] tail = {};
  private boolean afterReturn;

  /** With {@code loneReturnEndsLine}, CR by itself is an ending too, as in event streams. */
  public LineSplitter(int limit, boolean loneReturnEndsLine, Sink sink) {
    this.limit = limit;
    this.loneReturnEndsLine = loneReturnEndsLine;
    this.sink = sink;
  }

  /** Feeds the whole stream, including a last line that has no ending. */
  public void drain(InputStream in) throws IOException {
    byte[] chunk = new byte[16 * 1024];
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      feed(chunk, count);
    }
    if (partial.size() > 0) {
      endLine();
    }
  }

  public void feed(byte[] chunk, int count) {
    int start = 0;
    for (int i = 0; i < count; i++) {
      byte current = chunk[i];
      boolean endingReturn = current == '\r' && loneReturnEndsLine;
      if (current == '\n' && afterReturn) {
        start = i + 1;
      } else if (current == '\n' || endingReturn) {
        append(chunk, start, i - start);
        endLine();
        start = i + 1;
      }
      afterReturn = endingReturn;
    }
    append(chunk, start, count - start);
  }

  private void append(byte[] chunk, int start, int count) {
    if (overflowed) {
      keepTail(chunk, start, count);
      return;
    }
    int room = limit - partial.size();
    partial.write(chunk, start, Math.min(count, room));
    if (count > room) {
      overflowed = true;
      byte[] head = take();
      tail = new byte[0];
      keepTail(head, 0, head.length);
      keepTail(chunk, start + room, count - room);
      sink.line(head, false);
    }
  }

  private void keepTail(byte[] bytes, int start, int count) {
    byte[] joined =
        Bytes.concat(
            tail,
            Arrays.copyOfRange(bytes, start + Math.max(0, count - TAIL_BYTES), start + count));
    tail = Arrays.copyOfRange(joined, Math.max(0, joined.length - TAIL_BYTES), joined.length);
  }

  private void endLine() {
    if (overflowed) {
      overflowed = false;
      sink.overlongLineEnded(tail);
      return;
    }
    byte[] line = take();
    boolean endsInReturn = line.length > 0 && line[line.length - 1] == '\r';
    sink.line(endsInReturn ? Arrays.copyOf(line, line.length - 1) : line, true);
  }

  /** Starts a new buffer, so that one huge line is not held for the life of the connection. */
  private byte[] take() {
    byte[] line = partial.toByteArray();
    partial = new ByteArrayOutputStream();
    return line;
  }
}
