package dev.pluginhost.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class TrustedDirectoriesTest {
  @RegisterExtension final World world = new World();

  @Test
  void caseCountsOnLinuxButNotOnWindows() throws IOException {
    Path folder = TestFiles.folder(world.root.resolve("Straße"));
    Path otherCase = folder.resolveSibling("sTRAße");
    on(Environment.Os.LINUX).add(folder);
    assertThat(on(Environment.Os.LINUX).covers(otherCase)).isFalse();

    TrustedDirectories trust = on(Environment.Os.WINDOWS);
    trust.add(folder);
    assertThat(trust.covers(otherCase.resolve("src"))).isTrue();
    assertThat(trust.covers(folder.resolveSibling("Strasse"))).isFalse();
  }

  @Test
  void onWindowsTrustThatIsFiledUnderThePathAsSpeltCountsAndCanBeRevoked() throws IOException {
    TrustedDirectories trust = on(Environment.Os.WINDOWS);
    String spelt = world.project.toString();
    TestFiles.write(
        trust.folder().resolve(Hashing.sha256().hashString(spelt, UTF_8) + ".json"),
        Json.object().put("version", 1).put("directory", spelt).toString());

    assertThat(trust.covers(world.project)).isTrue();
    assertThat(trust.remove(world.project)).isTrue();
    assertThat(trust.covers(world.project)).isFalse();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Links need a privilege")
  void aFolderThatIsGoneIsRevokedThroughALinkAboveIt() throws IOException {
    Path link = Files.createSymbolicLink(world.root.resolve("tmp"), world.project);
    Path folder = TestFiles.folder(world.project.resolve("clone"));
    TrustedDirectories trust = on(Environment.Os.MAC);
    trust.add(link.resolve("clone"));
    assertThat(trust.covers(folder)).isTrue();
    Files.delete(folder);

    assertThat(trust.remove(link.resolve("clone"))).isTrue();
    assertThat(trust.covers(folder)).isFalse();
  }

  @Test
  @EnabledOnOs({OS.WINDOWS, OS.MAC})
  void onACaseBlindDiskEverySpellingIsOneTrustedProject() {
    Path folder = TestFiles.folder(world.root.resolve("My Project"));
    String spelt = folder.toString().toLowerCase(Locale.ROOT).replace('\\', '/');
    Projects projects = world.startWithoutProject().get(Projects.class);

    assertThat(world.run("trust", spelt).exitCode()).isZero();

    try (Projects.Use named =
            Wait.get(projects.named(Path.of(spelt), Visitor.of(world.environment())));
        Projects.Use ambient =
            Wait.get(projects.ambient(folder, Visitor.of(world.environment())))) {
      assertThat(ambient.project()).isSameAs(named.project());
      assertThat(named.project().directory()).hasToString(folder.toString());
    }
  }

  private TrustedDirectories on(Environment.Os os) {
    return new TrustedDirectories(new Environment(world.variables, world.project, os));
  }
}
