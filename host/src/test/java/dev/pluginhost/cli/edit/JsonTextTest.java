package dev.pluginhost.cli.edit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.base.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JsonTextTest {
  private static final List<String> GAPS =
      List.of("", " ", "\n", "\r\n\t", " // }, \"x\"\n", "/* , // */", "\n\n  ");
  private static final List<String> VALUES =
      List.of("1e3", "null", "\"a\\\"}//é😀\"", "[]", "[1, {\"new\": 2}]", "{ }", "true");

  @Property(tries = 300, seed = "4")
  void addingAMemberOnlyInsertsText(@ForAll long seed) throws IOException {
    JsonText before = JsonText.parse(document(new Random(seed)));
    JsonNode value = Json.object().set("list", Json.array().add("x"));

    JsonText after = before.put(List.of("new", "inner"), value);

    int brace = Strings.commonPrefix(before.text(), after.text()).length();
    assertThat(after.text()).endsWith(before.text().substring(brace));
    assertThat(after.at(List.of("new", "inner"))).isEqualTo(value);
    assertThat(after.remove(List.of("new")).at(List.of())).isEqualTo(before.at(List.of()));
  }

  @Property(tries = 300, seed = "4")
  void removingAnyMemberKeepsTheOthers(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    JsonText before = JsonText.parse(document(random));
    String key = "k" + random.nextInt(4);

    JsonText after = before.remove(List.of(key));

    assertThat(after.at(List.of()))
        .isEqualTo(before.at(List.of()).<ObjectNode>deepCopy().without(key));
  }

  @Property(tries = 300, seed = "4")
  void aMemberThatGoesLastOnlyInsertsTextAndCanBeCutAgain(@ForAll long seed) throws IOException {
    JsonText before = JsonText.parse(document(new Random(seed)));

    JsonText after = before.putLast(List.of("new"), BooleanNode.TRUE);

    assertThat(after.text().replaceFirst("\"new\": true", "").replaceAll("[\\s,]", ""))
        .isEqualTo(before.text().replaceAll("[\\s,]", ""));
    assertThat(after.at(List.of()).fieldNames()).toIterable().last().isEqualTo("new");
    assertThat(after.cut(List.of("new")).at(List.of())).isEqualTo(before.at(List.of()));
  }

  @Property(tries = 300, seed = "4")
  void cuttingAnyMemberKeepsTheOthers(@ForAll long seed) throws IOException {
    JsonText before = JsonText.parse(document(new Random(seed)));

    for (String key : ImmutableList.copyOf(before.at(List.of()).fieldNames())) {
      assertThat(before.cut(List.of(key)).at(List.of()))
          .isEqualTo(before.at(List.of()).<ObjectNode>deepCopy().without(key));
    }
  }

  @Test
  void theCommentOfACutMemberDoesNotMoveToItsNeighbour() throws IOException {
    JsonText before = JsonText.parse("{\n  \"a\": 1,\n  \"b\": 2, // of b\n  \"c\": 3 // of c\n}");

    assertThat(before.cut(List.of("b")).cut(List.of("c")).text())
        .isEqualTo("{\n  \"a\": 1\n  // of b\n  // of c\n}");
  }

  @Test
  void aFileOfCommentsGetsAnObjectBelowThem() throws IOException {
    assertThat(JsonText.parse("// none yet").put(List.of("a"), BooleanNode.TRUE).text())
        .isEqualTo("// none yet\n{\n  \"a\": true\n}\n");
  }

  @Test
  void ofTwoEqualKeysTheLaterIsEdited() throws IOException {
    assertThat(JsonText.parse("{\"a\": 1, \"a\": 2}").put(List.of("a"), BooleanNode.TRUE).text())
        .isEqualTo("{\"a\": 1, \"a\": true}");
  }

  private static String document(Random random) {
    Supplier<String> gap = () -> GAPS.get(random.nextInt(GAPS.size()));
    StringBuilder text = new StringBuilder(gap.get() + "{" + gap.get());
    for (int left = random.nextInt(5); left > 0; left--) {
      text.append("\"k" + (left - 1) + "\"" + gap.get() + ":" + gap.get())
          .append(VALUES.get(random.nextInt(VALUES.size())) + gap.get())
          .append(left > 1 || random.nextBoolean() ? "," + gap.get() : "");
    }
    return text + "}" + gap.get();
  }
}
