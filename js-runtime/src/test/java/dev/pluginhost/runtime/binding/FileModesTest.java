package dev.pluginhost.runtime.binding;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileModesTest {
  @TempDir Path directory;

  @Test
  void makesUpAModeWhereTheSystemHasNone() throws Exception {
    Path file = Files.writeString(directory.resolve("file"), "abc");

    assertThat(FileModes.portableStat(file))
        .containsEntry("mode", 0100666)
        .containsEntry("size", 3L);
    assertThat(FileModes.portableStat(directory)).containsEntry("mode", 0040666);
  }
}
