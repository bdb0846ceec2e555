package dev.pluginhost.released;

import static dev.pluginhost.released.ReleasedHome.DATA;
import static dev.pluginhost.released.ReleasedHome.OBSERVED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Today's program upgrades and removes what release 0.1.0 installed into each agent. */
class ReleasedInstallIT {
  private static final JsonNode BEFORE_INSTALL = OBSERVED.path("agentFiles");
  private static final List<String> AGENTS = ImmutableList.copyOf(BEFORE_INSTALL.fieldNames());
  private static final String BRIDGE = ".config/opencode/plugins/plugin-host.js";
  private static final String PROGRAM = DATA + "program/";

  @RegisterExtension final World world = AgentWorlds.create();
  private final ReleasedHome home = new ReleasedHome(world);

  @Test
  void uninstallRemovesEachEntryAndWithTheLastOneTheProgram() {
    assertThatUninstallUndoesAll();
  }

  @Test
  void installReplacesEachEntry() {
    String oldBuild = home.json(PROGRAM + "installed.json").path("build").asText();
    String oldJava = home.path("bin/java").toString().replace("\\", "\\\\");

    for (String agent : AGENTS) {
      World.Ran ran = Jar.run(world, Jar.command(world, "install", agent));
      assertThat(ran.exitCode()).as(ran.err()).isZero();
      for (String file : ImmutableList.copyOf(BEFORE_INSTALL.path(agent).fieldNames())) {
        assertThat(home.path(file))
            .content()
            .doesNotContainPattern("(?s)\"attach\".*\"attach\"")
            .containsAnyOf("launch.args", "attach.sh", "attach.mjs")
            .doesNotContain(oldJava);
      }
    }

    // The released loader and entries go by these names, also where they were not replaced.
    JsonNode record = home.json(PROGRAM + "installed.json");
    String build = record.path("build").asText();
    assertThat(Path.of(record.path("java").asText())).isExecutable();
    assertThat(home.path(PROGRAM + build + "/opencode1.mjs")).exists();
    assertThat(home.path(PROGRAM + build + "/opencode2.mjs")).exists();
    assertThat(TestFiles.read(home.path(PROGRAM + "launch.args")))
        .contains(build)
        .doesNotContain(oldBuild);
    assertThat(home.path(PROGRAM + oldBuild)).as("a host may still run from it").exists();
    assertThatUninstallUndoesAll();
  }

  @Test
  void theBridgesResourcesKeepTheirNames() throws IOException {
    String folder = "dev/pluginhost/bridge/";
    try (ZipFile jar = new ZipFile(Jar.PATH.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.startsWith(folder)))
          .map(name -> name.substring(folder.length()))
          .contains(
              "bridge.mjs",
              "host.mjs",
              "http.mjs",
              "loader.js",
              "opencode1.mjs",
              "opencode2.mjs",
              "relay.mjs",
              "scope.mjs");
    }
  }

  private void assertThatUninstallUndoesAll() {
    for (String agent : AGENTS) {
      assertThat(home.path(PROGRAM)).as("the program, which %s uses", agent).exists();
      World.Ran ran = world.run("uninstall", agent);
      assertThat(ran.exitCode()).as(ran.err()).isZero();
      BEFORE_INSTALL
          .path(agent)
          .forEachEntry(
              (file, text) ->
                  assertThat(home.path(file))
                      .content()
                      .containsSubsequence(text.asText().lines().toList())
                      .doesNotContain("plugin-host"));
    }
    assertThat(home.path(BRIDGE)).doesNotExist();
    assertThat(home.path(PROGRAM)).doesNotExist();
  }
}
