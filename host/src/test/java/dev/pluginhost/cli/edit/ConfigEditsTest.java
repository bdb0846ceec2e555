package dev.pluginhost.cli.edit;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigEditsTest {
  private static final String URL = "https://example.invalid/mcp";
  private static final String BY_HAND =
      """
      // Ünïcode first
      {
      \t"plugin": ["old", /* pinned */ "kept@1.0.0"],
      \t"pluginHost": {"maxCalls": {env:CALLS}},
      \t"mcp": {
      \t\t"old": {"command": ["old"], "timeout": 1e3}, // still needed
      \t},
      }
      """;

  @RegisterExtension final World world = new World();

  @Test
  void addingAndRemovingKeepsEveryOtherByte() throws IOException {
    byte[] saved = ("\uFEFF" + BY_HAND.replace("\n", "\r\n")).getBytes(UTF_16LE);
    Path file = Files.write(world.configFolder.resolve("opencode.jsonc"), saved);

    succeed("mcp", "add", "docs", URL, "-H", "X-Key: {env:KEY}");
    succeed("plugin", "add", "@scope/new@2", "depth=3");

    assertThat(file)
        .content(UTF_16LE)
        .contains(
            "// still needed\r\n\t\t\"docs\": {\r\n\t\t\t\"type\": \"remote\",",
            "\"X-Key\": \"{env:KEY}\"",
            "\"kept@1.0.0\", [\"@scope/new@2\",{\"depth\":3}]]");
    succeed("mcp", "remove", "docs");
    succeed("plugin", "remove", "@scope/new");
    assertThat(file).hasBinaryContent(saved);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"mcp\":{\"a\":{\"url\":\"https://example.invalid\"}}}",
        "{\r  \"mcp\": {\r    \"a\": {} // old line ends\r  }\r}",
        "{\n  \"mcp\": {}\n}\n",
        "{\n  \"mcp\": {\n    // none yet\n  }\n}\n"
      })
  void removingUndoesAddingInAnyLayout(String text) {
    Path file = world.write("opencode.json", text);

    succeed("mcp", "add", "new", URL);
    assertThat(TestFiles.read(file).contains("\n")).isEqualTo(text.contains("\n"));
    succeed("mcp", "remove", "new");

    assertThat(TestFiles.read(file)).isEqualTo(text);
  }

  @Test
  void anEntryTakesTheShapeThatTheFileHas() {
    Path file =
        world.write(
            "opencode.json", "{\"mcp\": {\"servers\": {}, \"timeout\": {}}, \"plugins\": []}");

    succeed("mcp", "add", "a", "-e", "K=v=w", "--", "npx", "-y", "--json");
    succeed("plugin", "add", "p", "on=true");

    assertThat(json(file))
        .isEqualTo(
            TestFiles.json(
                """
                {'mcp': {'timeout': {}, 'servers': {'a':
                  {'type': 'local', 'command': ['npx', '-y', '--json'], 'environment': {'K': 'v=w'}}}},
                 'plugins': [{'package': 'p', 'options': {'on': true}}]}
                """));
    assertThat(world.run("mcp", "remove", "timeout").exitCode()).isOne();
  }

  @Test
  void aServerIsReplacedOnlyByForceAndAPluginKeepsItsOptions() {
    succeed("mcp", "add", "a", URL);
    assertThat(succeed("mcp", "add", "a", URL, "--json").json().path("changed").asBoolean())
        .isFalse();
    assertThat(world.run("mcp", "add", "a", "other").err()).contains("--force");
    succeed("mcp", "add", "a", "other", "--force");
    succeed("plugin", "add", "p@1", "depth=3");
    succeed("plugin", "add", "p@2");

    assertThat(json(world.configFolder.resolve("opencode.json")))
        .isEqualTo(
            TestFiles.json(
                "{'mcp': {'a': {'type': 'local', 'command': ['other']}}, 'plugin': [['p@2', {'depth': 3}]]}"));
  }

  @Test
  void aFileIsFoundFromWhereverItsEntryApplies() {
    Path script = TestFiles.write(world.project.resolve("é dir/a.js"), "");

    succeed("mcp", "add", "a", "--", "node", "é dir/a.js", ".");
    succeed("plugin", "add", "é dir/a.js");
    assertThat(succeed("plugin", "add", "--project", "é dir/a.js").err()).contains("not trusted");

    JsonNode global = json(world.configFolder.resolve("opencode.json"));
    assertThat(global.at("/mcp/a/command").valueStream().map(JsonNode::asText))
        .containsExactly("node", script.toString(), ".");
    assertThat(global.at("/plugin/0").asText()).isEqualTo(script.toString());
    assertThat(json(world.project.resolve("opencode.json")).at("/plugin/0").asText())
        .isEqualTo("./é dir/a.js");
  }

  @Test
  void whatIsBothGlobalAndInTheProjectIsRemovedFromTheOneThatIsNamed() {
    String twice = "{\"mcp\": {\"a\": {\"enabled\": false}, \"a\": {\"enabled\": true}}}";
    Path global = world.write("opencode.json", twice);
    Path own = TestFiles.write(world.project.resolve(".opencode/opencode.json"), twice);

    assertThat(world.run("mcp", "remove", "a").err()).contains("--global or --project");
    assertThat(succeed("mcp", "remove", "a", "--project").err())
        .contains("still", global.toString());

    assertThat(own).hasContent("{\"mcp\": {}}");
    assertThat(global).hasContent(twice);
  }

  @Test
  void anEntryThatAnotherFileOverridesIsNotAddedInSilence() {
    Path own =
        TestFiles.write(
            world.project.resolve("opencode.json"), "{\"mcp\": {\"a\": {\"enabled\": false}}}");

    assertThat(succeed("mcp", "add", "a", URL).err()).contains(own + " applies too");
  }

  @Test
  void aPluginInAFolderIsNeverDeleted() {
    Path file = world.write("plugins/mine.ts", "");

    World.Ran ran = world.run("plugin", "remove", "mine");

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.err()).contains(file.toString(), "\"-mine\"");
    assertThat(file).exists();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mcp,add,a                          | 2 | Give a command
          mcp,add,a,npx -y thing             | 2 | Leave out the quotes
          mcp,add,a,npx,-y,thing             | 2 | NAME -- COMMAND
          mcp,add,a,--url,example.invalid    | 2 | must be whole
          mcp,add,a,x,-e,SECRET              | 2 | NAME=VALUE
          mcp,add,a,x,-H,A=b                 | 2 | is for a remote server
          mcp,remove,odl                     | 1 | Did you mean old?
          plugin,add,missing.ts              | 1 | does not exist
          plugin,remove,kpet                 | 1 | Did you mean kept?
          """)
  void aMistakeIsExplainedAndChangesNothing(String words, int exitCode, String message) {
    Path file = world.write("opencode.json", BY_HAND);

    World.Ran ran = world.run(words.split(","));

    assertThat(ran.err()).contains(message);
    assertThat(ran.exitCode()).isEqualTo(exitCode);
    assertThat(TestFiles.read(file)).isEqualTo(BY_HAND);
  }

  @Test
  void aFileThatDoesNotParseIsLeftAlone() {
    Path file = world.write("opencode.json", "{\n\"mcp\": {,}}");

    assertThat(world.run("mcp", "add", "a", URL).err())
        .contains(file + " was left alone", "line 2");
    assertThat(file).hasContent("{\n\"mcp\": {,}}");
  }

  @Test
  void editsAtTheSameTimeAreAllKept() {
    IntStream.range(0, 8).parallel().forEach(n -> succeed("mcp", "add", "s" + n, URL));

    assertThat(json(world.configFolder.resolve("opencode.json")).path("mcp")).hasSize(8);
  }

  @Test
  void aRunningHostHasAppliedAnEditWhenTheCommandEnds() {
    FakeServer server = world.remote("a");
    RunningHost host = world.start();
    String url = server.entry().path("url").asText();

    assertThat(succeed("mcp", "add", "a", url, "-H", "X-Key=private-key").out())
        .containsPattern("a +connected +13");
    assertThat(succeed("mcp", "get", "a").out())
        .contains(url, "headers.X-Key", "opencode.json:")
        .doesNotContain("private-key");
    succeed("mcp", "remove", "a");

    assertThat(host.api("/api/mcp").path("data")).isEmpty();
  }

  private World.Ran succeed(String... words) {
    World.Ran ran = world.run(words);
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    return ran;
  }

  private static JsonNode json(Path file) {
    return new World.Ran(0, TestFiles.read(file), "").json();
  }
}
