package dev.pluginhost.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class PlatformTest {
  @ParameterizedTest
  @CsvSource({
    "Linux, x86_64, linux-x64, libsqlitejdbc libswc4j-linux-x86_64 libtruffleattach",
    "Linux, aarch64, linux-arm64, libsqlitejdbc libtruffleattach",
    "Darwin, x86_64, darwin-x64, libsqlitejdbc",
    "Darwin, aarch64, darwin-arm64, libsqlitejdbc libswc4j-macos-arm64 libtruffleattach",
    "Windows, amd64, win32-x64, jnidispatch libswc4j-windows-x86_64 sqlitejdbc truffleattach",
    "Windows, aarch64, win32-arm64, jnidispatch sqlitejdbc"
  })
  void aPackageKeepsTheNativeLibrariesOfItsPlatform(
      String system, String architecture, String name, String libraries) throws IOException {
    Platform platform = Platform.of(system, architecture);

    assertThat(platform).hasToString(name);
    Path jar = Path.of(System.getProperty("project.root"), "host/target/plugin-host.jar");
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName))
          .filteredOn(entry -> entry.matches(".*\\.(so|dll|dylib)") && !platform.cannotLoad(entry))
          .map(entry -> entry.replaceAll(".*/|\\..*", ""))
          .containsExactlyInAnyOrder(libraries.split(" "));
    }
  }

  @Test
  void anotherPlatformIsRefusedByName() {
    assertThatIOException()
        .isThrownBy(() -> Platform.of("AIX", "ppc64"))
        .withMessageContaining("AIX on ppc64");
  }
}
