package dev.pluginhost.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.FileWatcher;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.config.Settings;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProjectsTest {
  @RegisterExtension final World world = new World();
  private final Path other = TestFiles.folder(world.root.resolve("other é+"));
  private final String query = "?directory=" + HostClient.segment(other.toString());

  @Test
  void aProjectHasItsOwnServersInItsOwnDirectoryAndItsAgentsShareThem() {
    LocalFakeServer server = world.local("theirs");
    TestFiles.write(other.resolve("opencode.json"), World.configOf(server).toString());
    RunningHost host = world.start();

    assertThat(host.agent("/mcp" + query).text("theirs_cwd")).isEqualTo(other.toString());
    assertThat(
            host.agent("/mcp" + query.replace("directory", "location%5Bdirectory%5D")).toolNames())
        .contains("theirs_cwd");
    assertThat(server.events("start")).hasSize(1);
    assertThat(host.agent().tools()).isEmpty();
    assertThat(host.send("GET", "/api/mcp" + query + "gone", "").body())
        .contains("is not a directory");
  }

  @Test
  void aProjectClosesAfterDisuseAndOpensAgain() {
    FakeServer server = world.remote("theirs");
    TestFiles.write(
        other.resolve("opencode.json"),
        World.configOf(server)
            .set("pluginHost", TestFiles.json("{'projectIdleClose': 1}"))
            .toString());
    RunningHost host = world.start();

    assertThat(host.api("/api/tool" + query).toString()).contains("theirs_echo");

    Wait.until(() -> server.events("DELETE").size() == 1);
    assertThat(host.api("/api/project").path("data")).hasSize(1);
    assertThat(host.agent("/mcp" + query).text("theirs_echo", "text", "again")).isEqualTo("again");
  }

  @Test
  void pastTheLimitOnlyAProjectThatIsLongUnusedMakesRoom() {
    world.configure(TestFiles.json("{'pluginHost': {'maxProjects': 2}}"));
    RunningHost host = world.startWithoutProject();
    FakeScheduler clock = new FakeScheduler();
    Projects projects =
        world.closeLater(
            new Projects(
                host.get(Project.Factory.class),
                host.get(TrustedDirectories.class),
                host.get(FileWatcher.class),
                host.get(Environment.class),
                new Secrets(),
                clock,
                Runnable::run,
                host.get(Settings.class),
                new Lifecycle()));
    Visitor visitor = Visitor.of(world.environment());
    Path third = TestFiles.folder(world.root.resolve("third"));
    projects.ambient(world.project, visitor).join();
    projects.named(other, visitor).join().close();

    assertThatThrownBy(() -> projects.named(third, visitor)).hasMessageContaining("maxProjects");
    clock.advance(Duration.ofMinutes(5));
    projects.named(third, visitor).join();
    // As when the directory of an agent at work becomes trusted.
    projects.named(world.project, visitor).join();

    assertThat(projects.all())
        .extracting(listed -> listed.project().directory())
        .containsExactly(world.project, third, world.project);
    assertThat(projects.own().directory()).isEqualTo(world.home);
  }

  @Test
  void anAgentThatMerelyRunsInAFolderGetsTheGlobalConfigUntilItIsTrusted() {
    world.configure(world.remote("mine"));
    FakeServer theirs = world.remote("theirs");
    TestFiles.write(other.resolve("opencode.json"), World.configOf(theirs).toString());
    RunningHost host = world.start();
    Supplier<List<String>> ambient = () -> host.agent("/mcp" + query + "&ambient=true").toolNames();

    assertThat(ambient.get()).contains("mine_echo").doesNotContain("theirs_echo");
    assertThat(theirs.events("initialize")).isEmpty();

    assertThat(world.run("trust", world.root.toString()).exitCode()).isZero();
    assertThat(ambient.get()).contains("mine_echo", "theirs_echo");

    assertThat(world.run("trust", "--revoke", world.root.toString()).exitCode()).isZero();
    assertThat(ambient.get()).doesNotContain("theirs_echo");
  }

  @Test
  void revokingSaysWhenAFolderAboveKeepsTheTrust() {
    world.run("trust", world.root.toString());
    world.run("trust", other.toString());

    World.Ran revoked = world.run("trust", "--revoke", other.toString());

    assertThat(revoked.exitCode()).isOne();
    assertThat(revoked.err()).contains("stays trusted", world.root.getFileName() + ". Revoke");
  }

  @Test
  void aSubscriberIsToldWhenTrustIsTakenBack() {
    world.run("trust", other.toString());
    ModernAgent agent =
        new ModernAgent(world.start().url() + "/mcp" + query + "&ambient=true", Json.object());

    try (Stream<JsonNode> messages =
        agent.open(
            Modern.LISTEN, TestFiles.json("{'notifications': {'toolsListChanged': true}}"))) {
      Iterator<String> methods =
          messages.map(message -> message.path("method").asText()).iterator();
      assertThat(methods.next()).isEqualTo(Modern.ACKNOWLEDGED);
      world.run("trust", "--revoke", other.toString());

      assertThat(methods).toIterable().containsExactly("notifications/tools/list_changed");
    }
  }

  @Test
  void theAdminApiAddsAndRemovesServersInOpenCodesShapes() {
    RunningHost host = world.start();
    String route = "/api/experimental/mcp/added";

    assertThat(host.send("PUT", route, "{\"config\": {\"type\": \"local\"}}").body())
        .contains("command");
    assertThat(
            host.send("PUT", route, "{\"config\": " + world.remote("added").entry() + "}")
                .statusCode())
        .isEqualTo(204);
    assertThat(host.agent().text("added_echo", "text", "x")).isEqualTo("x");
    assertThat(host.api("/api/mcp").at("/location/directory").asText())
        .isEqualTo(world.project.toString());

    assertThat(host.send("DELETE", route, "").statusCode()).isEqualTo(204);
    assertThat(host.agent().tools()).isEmpty();
    assertThat(host.send("POST", route + "/connect", "").body())
        .contains("\"_tag\":\"McpServerNotFoundError\"", "\"server\":\"added\"");
  }
}
