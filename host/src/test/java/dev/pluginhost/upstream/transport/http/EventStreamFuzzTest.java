package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

@PropertyDefaults(tries = 1000)
class EventStreamFuzzTest {
  private static final String BOM = "\u00ef\u00bb\u00bf";

  /** A stream is a string here, with one character for each byte. */
  @Provide
  Arbitrary<String> streams() {
    return Arbitraries.of(
            "data",
            "data:",
            "\ndata: ",
            "\nid:",
            "\nevent: ",
            "\nretry:",
            "12",
            "x",
            ":",
            " ",
            "\n",
            "\n\n",
            "\r",
            "\r\n",
            "\0",
            "\u00ff",
            BOM)
        .list()
        .ofMaxSize(60)
        .map(pieces -> String.join("", pieces));
  }

  @Property(seed = "1")
  void anyChunkingGivesTheEventsOfTheStandard(
      @ForAll("streams") String stream, @ForAll @IntRange(min = 1, max = 40) int chunk)
      throws IOException {
    Recorder recorder = new Recorder();

    feed(new EventStreamParser(1 << 20, recorder), stream, chunk);

    assertThat(recorder.heard).isEqualTo(model(stream));
  }

  @Property(seed = "2")
  void pastTheLimitItFailsAndNeverHandsOverAPart(
      @ForAll("streams") String stream, @ForAll @IntRange(min = 1, max = 40) int limit) {
    Recorder recorder = new Recorder();
    List<String> whole = model(stream);

    try {
      feed(new EventStreamParser(limit, recorder), stream, 7);
      assertThat(recorder.heard).isEqualTo(whole);
    } catch (IOException tooLarge) {
      assertThat(stream.length()).isGreaterThan(limit);
      assertThat(recorder.heard).isEqualTo(whole.subList(0, recorder.heard.size()));
    }
    assertThat(recorder.largest).isLessThanOrEqualTo(limit);
  }

  private static void feed(EventStreamParser parser, String stream, int chunk) throws IOException {
    for (String piece : Splitter.fixedLength(chunk).split(stream)) {
      parser.feed(piece.getBytes(ISO_8859_1));
    }
  }

  /** The standard's algorithm on the whole text, except that events with empty data are dropped. */
  private static List<String> model(String stream) {
    List<String> heard = new ArrayList<>();
    List<String> lines =
        Splitter.onPattern("\r\n|\r|\n").splitToList(stream.replaceFirst("^" + BOM, ""));
    List<String> data = new ArrayList<>();
    Map<String, String> fields = new HashMap<>();
    for (String line : lines.subList(0, lines.size() - 1)) {
      String field = line.replaceFirst(":.*", "");
      String value = line.substring(field.length()).replaceFirst("^: ?", "");
      if (line.isEmpty()) {
        Optional.ofNullable(fields.get("id")).ifPresent(id -> heard.add("id " + id));
        String name = new String(fields.getOrDefault("event", "").getBytes(ISO_8859_1), UTF_8);
        if (!String.join("\n", data).isEmpty()) {
          heard.add("event " + (name.isEmpty() ? "message" : name) + " " + String.join("\n", data));
        }
        data.clear();
        fields.clear();
      } else if (field.equals("data")) {
        data.add(value);
      } else if (field.equals("retry") && value.matches("[0-9]{1,9}")) {
        heard.add("retry " + Long.parseLong(value));
      } else if (!(field.equals("id") && value.contains("\0"))) {
        fields.put(field, value);
      }
    }
    return heard;
  }

  private static final class Recorder implements EventStreamParser.Sink {
    final List<String> heard = new ArrayList<>();
    int largest;

    @Override
    public void event(String name, byte[] data) {
      largest = Math.max(largest, data.length);
      heard.add("event " + name + " " + new String(data, ISO_8859_1));
    }

    @Override
    public void onEventId(String id) {
      heard.add("id " + id);
    }

    @Override
    public void onRetry(Duration delay) {
      heard.add("retry " + delay.toMillis());
    }
  }
}
