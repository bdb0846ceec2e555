package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.LineSplitter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads server-sent events, as the HTML standard defines them. */
public final class EventStreamParser {
  /** Takes each event that has data. */
  @FunctionalInterface
  public interface Sink {
    void event(String name, byte[] data);

    /** Comes once the event is whole, also if it has no data. An empty id withdraws the last. */
    default void onEventId(String id) {}

    /** How long the server wants its client to wait before it opens the stream again. */
    default void onRetry(Duration delay) {}
  }

  private final int limit;
  private final Sink sink;
  private final LineSplitter lines;
  private ByteArrayOutputStream data = new ByteArrayOutputStream();
  private String name = "";
  private boolean firstLine = true;
  private boolean tooLarge;
  private boolean hasData;
  private @Nullable String id;

  public EventStreamParser(int limit, Sink sink) {
    this.limit = limit;
    this.sink = sink;
    this.lines = new LineSplitter(limit, true, this::line);
  }

  /** The data of each event in a whole body, also of a last one that lacks its blank line. */
  static List<byte[]> dataIn(byte[] body) {
    List<byte[]> events = new ArrayList<>();
    EventStreamParser parser =
        new EventStreamParser(Json.MAX_MESSAGE_BYTES, (name, data) -> events.add(data));
    parser.lines.feed(body, body.length);
    parser.lines.feed(new byte[] {'\n', '\n'}, 2);
    return events;
  }

  public void feed(byte[] chunk) throws IOException {
    lines.feed(chunk, chunk.length);
    if (tooLarge) {
      throw new IOException("an event is larger than the limit of " + (limit >> 20) + " MB");
    }
  }

  private void line(byte[] line, boolean whole) {
    tooLarge |= !whole || data.size() + line.length > limit;
    if (tooLarge) {
      return;
    }
    int start =
        firstLine && new String(line, 0, Math.min(3, line.length), UTF_8).equals("\uFEFF") ? 3 : 0;
    firstLine = false;
    if (line.length == start) {
      dispatch();
      return;
    }
    int colon = Bytes.indexOf(line, (byte) ':');
    int fieldEnd = colon < 0 ? line.length : colon;
    int value = Math.min(line.length, fieldEnd + 1);
    value += value < line.length && line[value] == ' ' ? 1 : 0;
    field(new String(line, start, fieldEnd - start, UTF_8), line, value);
  }

  private void field(String field, byte[] line, int value) {
    if (field.equals("data")) {
      if (hasData) {
        data.write('\n');
      }
      hasData = true;
      data.write(line, value, line.length - value);
      return;
    }
    String text = new String(line, value, line.length - value, UTF_8);
    if (field.equals("event")) {
      name = text;
    } else if (field.equals("retry") && text.matches("[0-9]{1,9}")) {
      sink.onRetry(Duration.ofMillis(Long.parseLong(text)));
    } else if (field.equals("id") && !text.contains("\0")) {
      // One character for each byte, which is how a header carries it back.
      id = new String(line, value, line.length - value, ISO_8859_1);
    }
  }

  private void dispatch() {
    if (id != null) {
      sink.onEventId(id);
    }
    if (data.size() > 0) {
      sink.event(name.isEmpty() ? "message" : name, data.toByteArray());
    }
    data = new ByteArrayOutputStream();
    hasData = false;
    name = "";
    id = null;
  }
}
