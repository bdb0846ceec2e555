package dev.pluginhost.cli.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * One host for all, with a server that works, one that has every feature, and one that is broken.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ToolCommandsTest {
  private static final String TYPED_TOOL =
      "{\"name\": \"find\", \"inputSchema\": {\"type\": \"object\", \"required\": [\"zip\"], \"properties\": {\"zip\": {\"type\": \"string\"}}}}";

  private final World world = new World();
  private final FakeServer notes = world.remote("notes").set("extra-tools", "[" + TYPED_TOOL + "]");

  @BeforeAll
  void startHost() {
    ObjectNode config = World.configOf(notes, world.fixture("all"));
    config
        .withObject("/mcp")
        .setAll(
            TestFiles.json(
                "{'broken': {'type': 'local'}, 'off': {'command': ['x'], 'enabled': false}}"));
    world.configure(config);
    RunningHost host = world.start();
    host.awaitState("notes", "connected");
    host.awaitState("all", "connected");
  }

  @AfterAll
  void stopHost() throws Exception {
    world.close();
  }

  @Test
  void theWholeListSaysWhatIsMissingFromIt() {
    World.Ran ran = world.run("tools");

    assertThat(ran.out()).contains("notes_echo", "all_");
    assertThat(ran.err()).contains("the server broken has failed").doesNotContain("server off");
  }

  @Test
  void aNameSelectsAServersToolsOrOneToolsArguments() {
    World.Ran server = world.run("tools", "notes");
    assertThat(server.out().lines()).hasSize(14).allMatch(line -> line.startsWith("notes_"));
    assertThat(server.err()).doesNotContain("warning");
    assertThat(world.run("tools", "off").err()).contains("the server off is switched off");

    assertThat(world.run("tools", "notes_find").out())
        .contains("zip: string, required", "the server notes", "call notes_find zip=...");
    assertThat(world.run("tools", "notes_find", "--json").json().path("data"))
        .singleElement()
        .satisfies(
            tool -> assertThat(tool.at("/inputSchema/required/0").asText()).isEqualTo("zip"));
  }

  @Test
  void aCallTakesPairsAndSendsNothingWithAMisspeltKey() {
    assertThat(world.run("call", "notes_echo", "text=a b").out()).isEqualToIgnoringNewLines("a b");
    int calls = notes.events("tools/call").size();

    World.Ran slip = world.run("call", "notes_find", "zap=1");

    assertThat(slip.exitCode()).isEqualTo(2);
    assertThat(slip.err()).contains("Did you mean zip?");
    assertThat(notes.events("tools/call")).hasSize(calls);
  }

  @Test
  void aNameThatDoesNotExistBringsThoseThatAreAlike() {
    assertThat(world.run("call", "notes_ecoh").err()).contains("Did you mean notes_echo?");
    assertThat(world.run("call", "find", "zip=1").err()).contains("Did you mean notes_find?");
    assertThat(world.run("tools", "ntoes").err()).contains("Did you mean notes?");
    assertThat(world.run("mcp", "restart", "note").err()).contains("Did you mean notes?");
    assertThat(world.run("mcp", "get", "note").err()).contains("Did you mean notes?");
    assertThat(world.run("mcp", "logout", "note").err()).contains("Did you mean notes?");
  }

  @Test
  void resourcesAreListedAndRead() {
    assertThat(world.run("resources").out())
        .contains("test://static-text", "test://template/{id}/data");
    assertThat(world.run("resources", "notes", "--json").json().path("data")).isEmpty();
    assertThat(world.run("resources", "read", "test://template/77/data").out()).contains("77");
    assertThat(world.run("resources", "read", "test://static-txt").err())
        .contains("Did you mean test://static-text?");

    assertThat(world.run("resources", "--port", "1", "read", "test://static-text").err())
        .contains("after \"plugin-host resources read\"");

    assertThat(world.run("resources", "read", "test://static-binary").out()).contains("--output");
    world.run("resources", "read", "test://static-binary", "--output", "image.png");
    assertThat(world.project.resolve("image.png")).binaryContent().startsWith(0x89, 'P', 'N', 'G');
  }

  @Test
  void promptsAreListedAndFilledIn() {
    String prompt = "all_test_prompt_with_arguments";

    assertThat(world.run("prompts", "all").out()).contains(prompt);
    assertThat(world.run("prompts", "get", prompt, "arg1=007", "arg2=1.50").out())
        .contains("007", "1.50");
    assertThat(world.run("prompts", "get", prompt + "s").err()).contains("Did you mean " + prompt);
  }

  @Test
  void statusFindsTheFault() {
    World.Ran status = world.run("status");

    assertThat(status.exitCode()).isOne();
    assertThat(status.out())
        .contains("is running at http://127.0.0.1:", "Project " + world.project)
        .containsPattern("notes +connected")
        .containsPattern("broken +failed");
    assertThat(world.run("status", "--json").json().path("servers")).hasSize(4);
  }
}
