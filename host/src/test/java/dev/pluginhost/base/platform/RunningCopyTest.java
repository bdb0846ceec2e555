package dev.pluginhost.base.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunningCopyTest {
  @TempDir Path folder;

  @Test
  void aSelfContainedJarIsCopiedAlone() throws IOException {
    Path jar = Files.writeString(folder.resolve("plugin-host.jar"), "host");

    Path copy = RunningCopy.of(jar, folder.resolve("running"));

    assertThat(copy).hasContent("host");
    assertThat(folder.resolve("running").toFile().list()).hasSize(1);
  }

  @Test
  void theJarOfAPackageTakesItsEngineAlong() throws IOException {
    Path jar = Files.writeString(folder.resolve("plugin-host.jar"), "host");
    Files.writeString(folder.resolve("plugin-host-engine.jar"), "engine");

    Path copy = RunningCopy.of(jar, folder.resolve("running"));

    assertThat(copy).hasContent("host");
    assertThat(EngineJar.beside(copy)).hasContent("engine");
  }
}
