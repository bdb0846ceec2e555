package dev.pluginhost.base.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class RealPathsTest {
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Bytes that are no text stand in for accents")
  void pathsThatDifferOnlyInTheBytesOfTheSameTextAreOneFolder() {
    Path onDisk = Path.of(URI.create("file:///work/caf%E9"));
    Path parsed = Path.of(URI.create("file:///work/caf%E8"));
    assertThat(parsed).isNotEqualTo(onDisk).hasToString(onDisk.toString());

    assertThat(RealPaths.same(onDisk, parsed)).isTrue();
    assertThat(RealPaths.isWithin(onDisk.resolve("src"), parsed)).isTrue();
  }

  @Test
  void aPathIsWithinItselfAndTheFoldersAboveIt() {
    Path app = Path.of("/work/app");

    assertThat(RealPaths.isWithin(app, app)).isTrue();
    assertThat(RealPaths.isWithin(app, Path.of("/work"))).isTrue();
    assertThat(RealPaths.isWithin(Path.of("/work"), app)).isFalse();
    assertThat(RealPaths.isWithin(Path.of("/work/apple"), app)).isFalse();
  }
}
