package dev.pluginhost.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.TestFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ConfigPropertiesTest {
  private static final Origin HERE = new Origin("test", 1);

  @Provide
  Arbitrary<String> awkwardText() {
    Arbitrary<String> pieces =
        Arbitraries.of(
            "\"",
            "\\",
            "\n",
            "\r\n",
            "$1",
            "{env:V}",
            "{file:x}",
            "//",
            "/*",
            "}",
            ",",
            "é",
            "🙂",
            "\u2028",
            "a",
            " ");
    return pieces.list().ofMaxSize(12).map(list -> String.join("", list));
  }

  @Property(seed = "1", tries = 400)
  void aSubstitutedValueArrivesIntactAndAddsNoKey(@ForAll("awkwardText") String value)
      throws Exception {
    Environment environment =
        new Environment(Map.of("V", value), Path.of(""), Environment.Os.LINUX);

    ConfigValue parsed =
        JsoncParser.parse(
            "{\"a\": \"<{env:V}>\", \"b\": {env:V},\n\"c\": 1}",
            "test",
            new Substitutions(environment, Path.of(""), new Findings()));

    assertThat(parsed.get("a").json().asText()).isEqualTo("<" + value + ">");
    assertThat(parsed.fields()).containsOnlyKeys("a", "b", "c");
    assertThat(parsed.get("c").origin().line()).isEqualTo(2);
  }

  @Provide
  Arbitrary<List<ObjectNode>> layers() {
    Arbitrary<String> target =
        Arbitraries.of(
            "",
            "'url': 'one',",
            "'url': 'two',",
            "'type': 'remote', 'url': 'one',",
            "'type': 'remote', 'url': 'two',",
            "'type': 'local', 'command': ['x'],");
    Arbitrary<String> toggle =
        Arbitraries.of(
            "", "'enabled': true,", "'enabled': false,", "'disabled': true,", "'disabled': false,");
    return Combinators.combine(target, toggle, Arbitraries.of("headers", "environment"))
        .as((where, on, kind) -> TestFiles.json("{" + where + on + "'" + kind + "': {}}"))
        .list()
        .ofMinSize(1)
        .ofMaxSize(6);
  }

  @Property(seed = "2", tries = 600)
  void credentialsReachOnlyTheTargetThatTheyWereWrittenFor(
      @ForAll("layers") List<ObjectNode> layers) {
    ServerEntries entries = new ServerEntries(Map.of(), new Findings());
    String target = "";
    for (ObjectNode layer : layers) {
      target = targetOf(layer).isEmpty() ? target : targetOf(layer);
      layer
          .withObject(layer.has("headers") ? "/headers" : "/environment")
          .put("for " + target, "secret");
      entries.add("a", ConfigValue.of(layer, HERE));
    }

    JsonNode merged = entries.byName().get("a").json();
    assertThat(targetOf(merged)).isEqualTo(target);
    assertThat(
            Stream.of("headers", "environment")
                .flatMap(kind -> merged.path(kind).propertyStream())
                .map(Map.Entry::getKey))
        .isNotEmpty()
        .isSubsetOf("for " + target, "for ");
  }

  @Property(seed = "3", tries = 600)
  void theLastSwitchWinsAndRepeatingALayerChangesNothing(
      @ForAll("layers") List<ObjectNode> layers) {
    ServerEntries entries = new ServerEntries(Map.of(), new Findings());
    layers.forEach(layer -> entries.add("a", ConfigValue.of(layer, HERE)));
    JsonNode merged = entries.byName().get("a").json();
    ObjectNode last = Iterables.getLast(layers);

    entries.add("a", ConfigValue.of(last, HERE));

    assertThat(entries.byName().get("a").json()).isEqualTo(merged);
    if (last.has("enabled") || last.has("disabled")) {
      assertThat(merged.path("enabled").asBoolean())
          .isEqualTo(last.path("enabled").asBoolean(true) && !last.path("disabled").asBoolean());
    }
  }

  private static String targetOf(JsonNode entry) {
    return entry.path("url").asText() + entry.at("/command/0").asText();
  }
}
