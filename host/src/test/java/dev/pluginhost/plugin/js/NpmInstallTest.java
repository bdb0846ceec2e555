package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.plugin.js.npm.NpmSpec;
import dev.pluginhost.plugin.js.npm.PackageCache;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With a script in the place of npm, which copies what a test has published. */
class NpmInstallTest {
  private static final NpmSpec SPEC = NpmSpec.parse("greeter");
  private static final Duration LIMIT = Duration.ofMinutes(1);

  @RegisterExtension final World world = new World();

  private JsHost host() throws IOException {
    return world.closeLater(new JsHost(world.home, world.variables));
  }

  private PackageCache cache() throws IOException {
    return host().injector.getInstance(PackageCache.class);
  }

  private void installer(String name, String forShell, String forCmd) throws IOException {
    Path program = world.root.resolve("bin").resolve(name);
    world.write(program.toString(), "#!/bin/sh\nPATH=/usr/bin:/bin\n" + forShell);
    assertThat(program.toFile().setExecutable(true)).isTrue();
    world.write(
        program + ".cmd",
        ("@echo off\nset PATH=%SystemRoot%\\System32\n" + forCmd + "\n").replace("\n", "\r\n"));
    setPath(program.getParent());
  }

  /** Windows spells it Path. */
  private void setPath(Path folder) {
    world.variables.replaceAll(
        (name, value) -> name.equalsIgnoreCase("PATH") ? folder.toString() : value);
  }

  private void publish(String version, String code) throws IOException {
    String folder = world.root + "/published/greeter/";
    world.write(folder + "package.json", "{\"version\": \"" + version + "\"}");
    world.write(folder + "index.js", code);
    Path published = world.root.resolve("published");
    installer(
        "npm",
        "echo \"$*\" >> \"$HOME/runs\"; cp -R '" + published + "' node_modules",
        "echo %* >> \"%HOME%\\runs\"\nxcopy /e /i /q \"" + published + "\" node_modules");
  }

  private List<String> runs() throws IOException {
    return Files.readAllLines(world.home.resolve("runs"));
  }

  private List<Path> cachedManifests() throws IOException {
    try (Stream<Path> files = Files.walk(world.home)) {
      return files.filter(file -> file.endsWith("package.json")).toList();
    }
  }

  @Test
  void installsOnceAndWithoutScripts() throws Exception {
    publish("1.0.0", "");
    Path folder = cache().locate(SPEC, LIMIT);
    assertThat(cache().locate(SPEC, LIMIT))
        .isEqualTo(folder)
        .startsWith(world.environment().cache());
    assertThat(runs()).singleElement().asString().contains("--ignore-scripts");
  }

  @Test
  void aFailedInstallSaysWhyAndLeavesNothing() throws Exception {
    installer(
        "bun",
        "mkdir node_modules; echo 'no https://me:secret@registry' >&2; exit 7",
        "mkdir node_modules\necho no https://me:secret@registry>&2\nexit 7");
    assertThatThrownBy(() -> cache().locate(SPEC, LIMIT))
        .hasMessage("Cannot install greeter: bun exited with code 7: no https://registry");
    assertThat(cachedManifests()).isEmpty();
  }

  @Test
  void anInstallHasADeadline() throws Exception {
    installer("npm", "exec sleep 600", ":again\ngoto again");
    assertThatThrownBy(() -> cache().locate(SPEC, Duration.ofMillis(100)))
        .hasMessageContaining("pluginInstallTimeout");
    assertThat(cachedManifests()).isEmpty();
  }

  @Test
  void withoutAnInstallerItSaysSo() {
    setPath(world.root);
    assertThatThrownBy(() -> cache().locate(SPEC, LIMIT))
        .hasMessageContaining("neither npm nor bun");
  }

  @ParameterizedTest
  @ValueSource(strings = {"packages/greeter@latest", "npm/greeter@latest/1700000000000"})
  void usesWhatOpenCodeHasInstalled(String slot) throws Exception {
    setPath(world.root);
    Path folder = world.environment().openCodeCache().resolve(slot + "/node_modules/greeter");
    world.write(folder + "/package.json", "{}");
    assertThat(cache().locate(SPEC, LIMIT)).isEqualTo(folder);
  }

  @Test
  void updateReloadsThePluginAndAFailedUpdateChangesNothing() throws Exception {
    publish("1.0.0", toolPlugin("greet", "return 'one'"));
    world.write("opencode.json", "{\"plugin\": [\"greeter\"]}");
    JsHost host = host();
    JsProject project = world.closeLater(host.newProject()).configure("greeter", "{}").open();
    assertThat(project.text("greet")).isEqualTo("one");

    publish("2.0.0", toolPlugin("greet", "return 'two'"));
    World.Ran update = world.run("plugin", "update");
    assertThat(update.exitCode()).as(update.err()).isZero();
    assertThat(update.out().lines()).containsExactly("greeter 1.0.0 -> 2.0.0");
    Wait.until(() -> project.text("greet").equals("two"));

    JsProject other = world.closeLater(host.newProject());
    other.write("package.json", "{\"dependencies\": {\"greeter\": \"2\"}}");
    other.load("plugins/user.js", "export {default} from 'greeter'");
    assertThat(other.text("greet")).isEqualTo("two");
    assertThat(other.folder().resolve("node_modules")).doesNotExist();

    installer("npm", "exit 1", "exit 1");
    assertThat(world.run("plugin", "update").exitCode()).isEqualTo(1);
    assertThat(cache().versions(SPEC.asDependencies())).containsEntry("greeter", "2.0.0");
    assertThat(world.run("plugin", "update", "typo").err()).contains("typo");
  }

  @Test
  @Tag("needs-node")
  void theRealNpmInstallsAPackageAndRunsNoneOfItsScripts() throws Exception {
    world.write(
        world.root + "/package/package.json",
        """
        {"name": "other-name", "version": "1.0.0", "scripts": {"postinstall": "echo > ran"}}
        """);
    List<String> pack = List.of("npm", "pack", "./package", "--offline", "--silent");
    ProcessBuilder packing = new ProcessBuilder(Programs.commandLine(pack, world.environment()));
    packing.environment().putAll(world.variables);
    assertThat(packing.directory(world.root.toFile()).start().waitFor()).isZero();
    world.write(world.home + "/package.json", "{\"workspaces\": [\".cache/**\"]}");
    Path tarball = world.root.resolve("other-name-1.0.0.tgz");

    Path folder = cache().locate(new NpmSpec("p", "file:" + tarball), LIMIT);

    assertThat(folder.resolve("package.json")).content().contains("other-name");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void clearingAFailedInstallSparesAFolderThatItLinkedTo() throws Exception {
    Path own = world.write(world.root + "/own/index.js", "");
    installer(
        "npm",
        "ln -s '" + own.getParent() + "' link; exit 1",
        "mklink /J link \"" + own.getParent() + "\"\nexit 1");

    assertThatThrownBy(() -> cache().locate(SPEC, LIMIT)).hasMessageContaining("code 1");

    assertThat(own).exists();
    assertThat(cachedManifests()).isEmpty();
  }
}
