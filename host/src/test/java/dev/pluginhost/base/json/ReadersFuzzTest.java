package dev.pluginhost.base.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.pluginhost.protocol.message.Envelope;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

@PropertyDefaults(tries = 1000)
class ReadersFuzzTest {
  /** One character stands for one byte. */
  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings().withChars("\n\rab\0\u00ff").ofMaxLength(80);
  }

  @Property(seed = "1")
  void linesAreTheSameForAnyChunkingAndOnlyLongOnesAreCut(
      @ForAll("texts") String text,
      @ForAll boolean loneReturn,
      @ForAll @IntRange(min = 1, max = 20) int chunk,
      @ForAll @IntRange(min = 1, max = 20) int limit)
      throws IOException {
    List<String> heard = new ArrayList<>();
    LineSplitter splitter =
        new LineSplitter(
            limit,
            loneReturn,
            (line, whole) -> heard.add((whole ? "" : "cut ") + new String(line, ISO_8859_1)));

    for (String piece : Splitter.fixedLength(chunk).split(text)) {
      // What lies in the buffer past the count is not input.
      splitter.feed((piece + "\nstale").getBytes(ISO_8859_1), piece.length());
    }
    splitter.drain(InputStream.nullInputStream());

    List<String> lines =
        new ArrayList<>(Splitter.onPattern(loneReturn ? "\r\n|\r|\n" : "\n").splitToList(text));
    if (Iterables.getLast(lines).isEmpty()) {
      lines.remove(lines.size() - 1);
    }
    lines.replaceAll(
        line ->
            line.length() > limit
                ? "cut " + line.substring(0, limit)
                : line.replaceFirst("\r\\z", ""));
    assertThat(heard).isEqualTo(lines);
  }

  /** Objects with the keys of JSON-RPC, at any depth and in any order. */
  @Provide
  Arbitrary<String> messages() {
    Arbitrary<String> scalars =
        Arbitraries.of(
            "7",
            "-1",
            "\"7\"",
            "\"\\\"id\\\":1\"",
            "\"é\"",
            "null",
            "true",
            "1.5",
            "[]",
            "99999999999999999999");
    return objects(
        Arbitraries.recursive(
            () -> scalars,
            inner -> Arbitraries.oneOf(scalars, objects(inner), inner.map(one -> "[" + one + "]")),
            2));
  }

  @Property(seed = "2")
  void theEnvelopeAgreesWithAFullParse(@ForAll("messages") String text) throws IOException {
    JsonNode message = Json.parse(text);
    JsonNode id = message.path("id");
    Optional<String> usable =
        Optional.of(id.toString())
            .filter(any -> id.isTextual() || (id.isIntegralNumber() && id.canConvertToLong()));

    assertThat(Envelope.requestId(text.getBytes(UTF_8)).map(JsonNode::toString))
        .isEqualTo(usable.filter(any -> message.has("method")));
    assertThat(Envelope.answeredId(text.getBytes(UTF_8)).map(JsonNode::toString))
        .isEqualTo(usable.filter(any -> message.has("result") || message.has("error")));
  }

  @Property(seed = "3")
  void damageNeverThrowsNorInventsAnAnswer(@ForAll("messages") String text, @ForAll long seed) {
    Random random = new Random(seed);
    byte[] bytes = text.getBytes(UTF_8);
    for (int flips = random.nextInt(4); flips > 0; flips--) {
      bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? 0 : random.nextInt());
    }
    byte[] damaged = Arrays.copyOf(bytes, random.nextInt(2 * bytes.length));

    if (Envelope.answeredId(damaged).isPresent()) {
      assertThat(new String(damaged, ISO_8859_1))
          .contains("\"id\"")
          .containsPattern("result|error");
    }
  }

  @Property(seed = "4", tries = 20)
  void theIdIsFoundBehindContentThatIsTooDeepToRead(
      @ForAll @IntRange(min = Json.MAX_DEPTH, max = 100_000) int depth) {
    String message = "{\"result\":" + "[".repeat(depth) + "]".repeat(depth) + ",\"id\":3}";

    assertThat(Envelope.answeredId(message.getBytes(UTF_8))).contains(LongNode.valueOf(3));
  }

  private static Arbitrary<String> objects(Arbitrary<String> values) {
    Arbitrary<String> keys = Arbitraries.of("id", "method", "result", "error", "params");
    return Combinators.combine(keys, values)
        .as((key, value) -> List.of(key, value))
        .list()
        .uniqueElements(member -> member.get(0))
        .ofMaxSize(4)
        .map(
            members ->
                members.stream()
                    .map(member -> '"' + member.get(0) + "\":" + member.get(1))
                    .collect(Collectors.joining(",", "{", "}")));
  }
}
