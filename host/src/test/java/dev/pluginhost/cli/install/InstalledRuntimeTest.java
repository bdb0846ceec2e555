package dev.pluginhost.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

final class InstalledRuntimeTest {
  @TempDir private Path folder;

  @Test
  void anUpgradeKeepsThePath() throws IOException {
    Environment environment = on(Environment.Os.current());
    Path java = Program.installedRuntime(environment).resolve("bin/java");

    install(environment, "one");
    assertThat(java).hasContent("one");
    install(environment, "two");
    assertThat(java).hasContent("two");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aRunningJvmKeepsItsFilesThroughOneUpgrade() throws IOException {
    Environment environment = on(Environment.Os.current());
    install(environment, "one");
    Path running = Program.installedRuntime(environment).toRealPath();

    install(environment, "two");
    install(environment, "two");
    assertThat(running.resolve("bin/java")).hasContent("one");
    install(environment, "three");
    assertThat(running).doesNotExist();
  }

  @Test
  void withoutLinksTheFolderIsReplaced() throws IOException {
    Environment environment = on(Environment.Os.WINDOWS);
    Path current = Program.installedRuntime(environment);

    install(environment, "one");
    install(environment, "two");

    assertThat(MoreFiles.listFiles(Program.runtimes(environment))).containsExactly(current);
    assertThat(current.resolve("bin/java")).hasContent("two");
  }

  @Test
  void installingAgainMendsADamagedCopy() throws IOException {
    Environment environment = on(Environment.Os.current());
    Path java = Program.installedRuntime(environment).resolve("bin/java");
    install(environment, "one");

    Files.delete(java);
    install(environment, "one");

    assertThat(java).hasContent("one");
  }

  private Environment on(Environment.Os os) {
    return new Environment(Map.of("XDG_DATA_HOME", folder.resolve("data").toString()), folder, os);
  }

  private void install(Environment environment, String version) throws IOException {
    Path runtime = folder.resolve(version);
    Files.writeString(Files.createDirectories(runtime.resolve("bin")).resolve("java"), version);
    new InstalledRuntime(environment).install(runtime);
  }
}
