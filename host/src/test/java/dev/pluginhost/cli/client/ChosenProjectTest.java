package dev.pluginhost.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.serve.admin.OpenCodeFolders;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class ChosenProjectTest {
  @RegisterExtension final World world = new World();
  private final FakeServer global = world.remote("global");

  @Test
  void withoutAHostACommandRunsTheProjectAndLeavesNothingBehind() {
    world.configure(global);

    assertThat(world.run("mcp", "list").out())
        .contains("Project " + world.project)
        .containsPattern("global +connected +13");
    World.Ran call = world.run("call", "global_echo", "{\"text\": \"hi\"}");
    assertThat(call.out()).isEqualToIgnoringNewLines("hi");
    assertThat(call.err()).contains("Project " + world.project);
    assertThat(world.run("stop").exitCode()).isEqualTo(CommandException.NO_HOST);
    assertThat(world.run("tools", "--port", "1").exitCode()).isEqualTo(CommandException.NO_HOST);
  }

  @Test
  void aFoldersOwnConfigRunsOnlyOnceItIsNamedOrTrusted() {
    world.configure(global);
    FakeServer own = configureInProject();

    World.Ran untrusted = world.run("tools");
    assertThat(untrusted.out()).contains("global_echo").doesNotContain("own_echo");
    assertThat(untrusted.err()).contains("not trusted", "opencode.json", "plugin-host trust");
    assertThat(own.events("initialize")).isEmpty();

    assertThat(world.run("tools", "--directory", ".").out()).contains("own_echo");
    world.run("trust");
    assertThat(world.run("tools").out()).contains("own_echo");
  }

  @Test
  void whatOpenCodeHasRunInAFolderStillWorksAfterItHasEnded() {
    configureInProject();
    RunningHost host = world.startWithoutProject();
    visitWithOpenCode(host);

    World.Ran after = world.run("tools");
    assertThat(after.out()).contains("own_echo");
    assertThat(after.err()).contains("opencode.json", "as OpenCode has done");
    assertThat(host.api("/api/project").path("data")).isEmpty();

    assertThat(world.run("trust", "--revoke").exitCode()).isZero();
    assertThat(world.run("tools").out()).doesNotContain("own_echo");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Making a link takes a privilege")
  void whatOpenCodeHasRunIsRevokedThroughALinkToo() throws IOException {
    visitWithOpenCode(world.startWithoutProject());
    Path link = Files.createSymbolicLink(world.root.resolve("link"), world.project);

    assertThat(world.run("trust", "--revoke", link.toString()).exitCode()).isZero();
    assertThat(new OpenCodeFolders(world.environment()).all()).isEmpty();
  }

  @Test
  void everyCommandMeansTheHostsProjectUntilTheFolderHasAConfigOfItsOwn() {
    Path elsewhere = TestFiles.folder(world.root.resolve("elsewhere"));
    world.closeLater(RunningHost.inThisJvm(world.environment().in(elsewhere), true));
    assertThat(projectsOfAllCommands()).containsOnly(elsewhere.toString());

    TestFiles.write(world.project.resolve("opencode.json"), "{}");

    assertThat(projectsOfAllCommands()).containsOnly(world.project.toString());
  }

  private void visitWithOpenCode(RunningHost host) {
    ObjectNode registration =
        Json.object().put("protocol", 1).put("directory", world.project.toString());
    registration.putObject("servers");
    registration.putObject("defaults");
    registration.set("environment", PlainJson.tree(world.variables));
    assertThat(host.send("PUT", "/api/bridge/one", registration.toString()).statusCode())
        .isEqualTo(200);
    Wait.until(() -> !new OpenCodeFolders(world.environment()).all().isEmpty());
    host.send("DELETE", "/api/bridge/one", "");
  }

  private List<String> projectsOfAllCommands() {
    return Stream.of(
            "mcp list",
            "plugin list",
            "plugin update",
            "tools",
            "prompts",
            "resources",
            "config",
            "doctor",
            "status")
        .map(command -> world.run((command + " --json").split(" ")))
        .map(ran -> ran.json().at("/location/directory").asText())
        .toList();
  }

  private FakeServer configureInProject() {
    FakeServer own = world.remote("own");
    TestFiles.write(world.project.resolve("opencode.json"), World.configOf(own).toString());
    return own;
  }
}
