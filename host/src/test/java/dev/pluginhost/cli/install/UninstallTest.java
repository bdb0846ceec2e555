package dev.pluginhost.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.edit.TextFile;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UninstallTest {
  @RegisterExtension final World world = AgentWorlds.create();

  @Test
  void nothingEmptyIsLeftInAFileThatTheAgentHasRewritten() {
    Setups.install(world, Agent.CLAUDE, false);
    List<Path> files =
        List.of(world.home.resolve(".claude.json"), world.home.resolve(".claude/settings.json"));
    files.forEach(
        file ->
            TestFiles.write(file, JsonLines.parse(TestFiles.read(file)).put("new", 1).toString()));

    world.run("uninstall", "claude");

    assertThat(files).allSatisfy(file -> assertThat(file).hasContent("{\"new\":1}"));
  }

  @Test
  void entriesThatTheUserHasCommentedOutStay() {
    String original =
        """
        {
          "theme": "dark",
          "mcpServers": {
            // "old": {"command": "x"}
          },
          "hooks": {
            // "AfterModel": []
            "BeforeTool": [
              // {"matcher": "mine"}
            ]
          }
        }
        """;
    Path settings = TestFiles.write(world.home.resolve(".gemini/settings.json"), original);
    Setups.install(world, Agent.GEMINI, false);
    TestFiles.write(settings, TestFiles.read(settings).replace("dark", "light"));

    world.run("uninstall", "gemini");

    assertThat(settings).hasContent(original.replace("dark", "light"));
  }

  @Test
  void whatIsLeftIsNamedAndPurgeDeletesIt() {
    Path settings = TestFiles.write(world.home.resolve(".gemini/settings.json"), "{}");
    Path unrelated = TestFiles.write(world.home.resolve(".cursor/mcp.json"), "{ broken");
    Setups.install(world, Agent.GEMINI, false);
    Setups.install(world, Agent.CODEX, false);
    Environment environment = world.environment();
    List<Path> folders = List.of(environment.cache(), environment.state(), environment.data());
    folders.forEach(folder -> TestFiles.write(folder.resolve("some"), ""));

    assertThat(world.run("uninstall").exitCode()).isEqualTo(2);
    assertThat(world.run("uninstall", "gemini").out())
        .contains("Left " + TextFile.backupOf(settings), "--purge")
        .contains(folders.stream().map(folder -> "Left " + folder).toList());

    World.Ran purged = world.run("uninstall", "--purge", "--json");

    assertThat(purged.exitCode()).isZero();
    assertThat(purged.json().path("agents")).hasToString("[\"codex\"]");
    assertThat(purged.json().path("left")).isEmpty();
    assertThat(TestFiles.under(world.home)).containsExactlyInAnyOrder(settings, unrelated);
  }

  @Test
  void purgeTakesNothingFromAHostThatAPersonStarted() {
    Path login = TestFiles.write(world.environment().data().resolve("logins/a.json"), "{}");
    world.start();

    World.Ran ran = world.run("uninstall", "--purge");

    assertThat(ran.exitCode()).isEqualTo(1);
    assertThat(ran.out()).contains("still runs", "plugin-host stop");
    assertThat(login).exists();
  }
}
