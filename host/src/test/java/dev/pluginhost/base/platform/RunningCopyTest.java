package dev.pluginhost.base.platform;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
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

  @Test
  void anEngineGoesOnlyWithItsJar() throws IOException {
    Path running = Files.createDirectory(folder.resolve("running"));
    // Like a jar that Windows has locked, a folder that is not empty cannot be deleted.
    Files.createDirectories(running.resolve("busy.jar/lock"));
    for (String name : List.of("busy-engine.jar", "idle.jar", "idle-engine.jar")) {
      Files.createFile(running.resolve(name));
    }
    for (Path old : MoreFiles.listFiles(running)) {
      Files.setLastModifiedTime(old, FileTime.fromMillis(0));
    }

    Path copy = RunningCopy.of(Files.createFile(folder.resolve("plugin-host.jar")), running);

    assertThat(running.toFile().list())
        .containsExactlyInAnyOrder("busy.jar", "busy-engine.jar", copy.getFileName().toString());
  }
}
