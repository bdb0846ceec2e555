package dev.pluginhost.cli.scaffold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.plugin.jar.ApiVersion;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScaffoldIT {
  @RegisterExtension final World world = new World();

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It links the local repository")
  @Tag("slow")
  void aJavaProjectBuildsAgainstTheApiAloneAndAnswersInARunningHost() throws IOException {
    Agent agent = world.startJar().agent();
    assertThat(Jar.run(world, Jar.command(world, "plugin", "new", "--java", "my-tool")).exitCode())
        .isZero();
    Path project = world.project.resolve("my-tool");

    ProcessBuilder maven =
        new ProcessBuilder(
            Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
            "-B",
            "-q",
            "-Dmaven.repo.local=" + repositoryWithOnlyTheApi(),
            "package");
    maven.environment().remove("MAVEN_BASEDIR");
    maven.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    World.Ran build = Jar.run(world, maven.directory(project.toFile()));
    assertThat(build.exitCode()).as(build.out() + build.err()).isZero();
    Files.copy(
        project.resolve("target/my-tool.jar"),
        TestFiles.folder(world.configFolder.resolve("plugins")).resolve("my-tool.jar"));

    Wait.until(() -> agent.toolNames().contains("my_tool_greet"));
    assertThat(agent.text("my_tool_greet", "name", "Ada")).isEqualTo("Hello, Ada");
  }

  @Test
  void aTypeScriptProjectAnswersInARunningHost() throws IOException {
    Agent agent = world.startJar().agent();
    assertThat(world.run("plugin", "new", "--ts", "my-tool").exitCode()).isZero();

    Files.move(
        world.project.resolve("my-tool"),
        TestFiles.folder(world.configFolder.resolve("plugins")).resolve("my-tool"));

    Wait.until(() -> agent.toolNames().contains("my_tool_greet"));
    assertThat(agent.text("my_tool_greet", "name", "Ada")).isEqualTo("Hello, Ada");
  }

  /**
   * What {@code mvn install -pl plugins-api -am} leaves, without touching the developer's own
   * repository. Maven's plugins come from there through links, so that nothing is downloaded.
   */
  private Path repositoryWithOnlyTheApi() throws IOException {
    Path real = Path.of(System.getProperty("maven.repository"));
    Path repository = TestFiles.folder(world.root.resolve("repository"));
    try (Stream<Path> groups = Files.list(real)) {
      for (Path group : groups.filter(folder -> !folder.endsWith("dev")).toList()) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    install(repository, "plugin-host-parent", "pom", "pom.xml");
    install(repository, "plugins-api", "pom", "plugins-api/pom.xml");
    install(
        repository,
        "plugins-api",
        "jar",
        "plugins-api/target/plugins-api-" + ApiVersion.current() + ".jar");
    return repository;
  }

  private static void install(Path repository, String artifact, String type, String built)
      throws IOException {
    String version = ApiVersion.current();
    Path folder =
        TestFiles.folder(repository.resolve("dev/pluginhost/" + artifact + "/" + version));
    Files.copy(
        TestFiles.PROJECT_ROOT.resolve(built),
        folder.resolve(artifact + "-" + version + "." + type));
  }
}
