package dev.pluginhost.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Scripts rely on what {@code src/release/record-commands.mjs} saw release 0.1.0 do. More flags and
 * more fields are fine. If this fails, keep the old behaviour, and never edit the recording.
 */
class ReleasedCommandsIT {
  private static final JsonNode RECORDED =
      TestFiles.unchecked(
          () ->
              Json.parse(
                  Resources.toByteArray(Resources.getResource("released/0.1.0/commands.json"))));

  private static final Set<String> NEED_NO_HOST_NOW =
      Set.of("mcp list --json", "plugin list --json", "tools --json", "call a_echo --json");

  @RegisterExtension final World world = new World();

  @Test
  void everyCommandKeepsItsFlags() {
    assertThat(RECORDED.path("flags").properties())
        .isNotEmpty()
        .allSatisfy(
            command -> {
              World.Ran help = run(command.getKey() + " --help");
              assertThat(help.exitCode()).isZero();
              assertThat(Splitter.onPattern("[^\\w-]+").split(help.out()))
                  .containsAll(words(command.getValue().asText()));
            });
  }

  @Test
  void everyCommandKeepsItsExitCodeAndItsFields() {
    String url = world.remote("a").entry().path("url").asText();
    world.write("opencode.json", RECORDED.path("config").toString().replace("URL", url));
    world.write("plugins/damaged.jar", "not a jar");

    for (JsonNode recorded : RECORDED.path("withoutHost")) {
      boolean succeedsNow = NEED_NO_HOST_NOW.contains(recorded.path("line").asText());
      repeat(recorded, succeedsNow ? 0 : recorded.path("exit").asInt());
    }
    world.startJar();
    RECORDED.path("withHost").forEach(recorded -> repeat(recorded, recorded.path("exit").asInt()));
  }

  private void repeat(JsonNode recorded, int exitCode) {
    String line = recorded.path("line").asText();
    World.Ran ran = run(line);
    assertThat(ran.exitCode()).as("%s%n%s", line, ran.err()).isEqualTo(exitCode);
    List<String> fields = words(recorded.path("fields").asText());
    if (!fields.isEmpty()) {
      assertThat(fieldsOf(ran.json(), "")).as(line).containsAll(fields);
    }
  }

  private World.Ran run(String line) {
    return world.run(words(line).toArray(String[]::new));
  }

  private static List<String> words(String text) {
    return Splitter.on(' ').omitEmptyStrings().splitToList(text);
  }

  private static Stream<String> fieldsOf(JsonNode value, String at) {
    if (value.isObject()) {
      return value.propertyStream().flatMap(it -> fieldsOf(it.getValue(), at + "." + it.getKey()));
    }
    return Stream.concat(
        Stream.of(at + ":" + Ascii.toLowerCase(value.getNodeType().name())),
        value.valueStream().flatMap(item -> fieldsOf(item, at + "[]")));
  }
}
