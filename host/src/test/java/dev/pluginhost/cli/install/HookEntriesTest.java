package dev.pluginhost.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.serve.conversation.Gate;
import dev.pluginhost.serve.hook.HookEvent;
import dev.pluginhost.serve.hook.HookTable;
import dev.pluginhost.serve.hook.HookTables;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookEntriesTest {
  private static final Program PROGRAM =
      new Program(Path.of("java"), List.of("@C:\\plugin-host\\é 'x'"));
  private static final String USERS =
      "{\"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\", \"hooks\": [{\"command\": \"mine\"}]}]}}";

  @RegisterExtension final World world = new World();

  @ParameterizedTest
  @CsvSource({
    "claude, LINUX",
    "claude, WINDOWS",
    "codex, LINUX",
    "codex, WINDOWS",
    "gemini, LINUX",
    "gemini, WINDOWS"
  })
  void everyEventOfTheTableJoinsTheUsersHooksAndLeavesAgain(String agent, Environment.Os os)
      throws IOException {
    HookTable table = HookTables.named(agent).orElseThrow();
    HookEntries entries = entries(table, PROGRAM, os);

    String added = entries.addTo(USERS);

    assertThat(entries.placesIn(added))
        .extracting(HookEntries.Place::event)
        .containsAll(table.events().stream().map(HookEvent::name).toList());
    assertThat(JsonLines.parse(added).at("/hooks/PreToolUse/0/hooks/0/command").asText())
        .isEqualTo("mine");
    assertThat(entries.addTo(added)).isEqualTo(added);
    assertThat(entries.removeFrom(added)).isEqualTo(USERS);
  }

  @Test
  void onlyTheHookBeforeACallBlocksWhenItFails() throws IOException {
    JsonNode hooks = JsonLines.parse(entries(HookTables.CODEX, PROGRAM).addTo("")).path("hooks");

    assertThat(hooks.findValuesAsText("onFailure")).containsExactly("block");
    assertThat(hooks.at("/PreToolUse/0/hooks/0/onFailure").asText()).isEqualTo("block");
  }

  @Test
  void theFirstReleasesHookIsReplacedInItsPlace() throws IOException {
    String released =
        TestFiles.read(
            TestFiles.PROJECT_ROOT.resolve(
                "host/src/test/resources/released/0.1.0/home/.claude/settings.json"));
    HookEntries entries = entries(HookTables.CLAUDE, PROGRAM);

    assertThat(JsonLines.parse(entries.addTo(released)))
        .isEqualTo(JsonLines.parse(entries.addTo("{\"model\": \"mine\"}")));
    assertThat(JsonLines.parse(entries.removeFrom(released)))
        .isEqualTo(TestFiles.json("{'model': 'mine'}"));
    assertThat(entries.addTo(released.replace("\"*\"", "\"Bash\"").replace("180", "99")))
        .as("what the user has changed")
        .contains("\"matcher\": \"Bash\"", "\"timeout\": 99");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void withoutJavaGeminisGuardBlocksUnlessALivingHostSaysThatThereIsNone() throws IOException {
    JsonNode hooks = hooksWithoutJava(HookTables.GEMINI);
    world.variables.put("GEMINI_SESSION_ID", "s1");
    Path gate = Gate.folder(world.environment()).resolve("s1" + Gate.BEFORE.suffix());

    World.Ran before = run(hooks.path("BeforeTool"), 0);
    assertThat(before.exitCode()).isEqualTo(2);
    assertThat(before.err()).contains("plugin-host install gemini", "settings.json");
    assertThat(run(hooks.path("BeforeAgent"), 0).exitCode()).as("a warning").isEqualTo(1);

    TestFiles.write(gate, Long.toString(ProcessHandle.current().pid()));
    assertThat(run(hooks.path("BeforeTool"), 0)).isEqualTo(new World.Ran(0, "", ""));
    TestFiles.write(gate, "");
    assertThat(run(hooks.path("BeforeTool"), 0).exitCode()).isEqualTo(2);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void withoutJavaASessionBeginsWithTheWayOut() throws IOException {
    World.Ran start = run(hooksWithoutJava(HookTables.CLAUDE).path("SessionStart"), 1);

    assertThat(start.json().at("/hookSpecificOutput/additionalContext").asText())
        .isEqualTo(start.json().path("systemMessage").asText())
        .contains("it's $gone", "plugin-host install claude", "settings.json");
  }

  private JsonNode hooksWithoutJava(HookTable table) throws IOException {
    Program gone = new Program(world.root.resolve("it's $gone"), PROGRAM.arguments());
    return JsonLines.parse(entries(table, gone).addTo("")).path("hooks");
  }

  private World.Ran run(JsonNode groups, int group) {
    String line = groups.path(group).at("/hooks/0/command").asText();
    return Jar.run(world, Jar.command(world).command("bash", "-c", line));
  }

  private HookEntries entries(HookTable table, Program program) {
    return entries(table, program, Environment.Os.LINUX);
  }

  private HookEntries entries(HookTable table, Program program, Environment.Os os) {
    Environment environment = new Environment(world.variables, world.project, os);
    return new HookEntries(world.home.resolve("settings.json"), table, program, environment);
  }
}
