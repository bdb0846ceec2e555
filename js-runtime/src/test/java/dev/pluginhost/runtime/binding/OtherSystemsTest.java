package dev.pluginhost.runtime.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pluginhost.runtime.system.SystemRoots;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The branches for macOS and Windows, each on as many systems as can take it. */
class OtherSystemsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "Device or resource busy, EBUSY",
    "Resource busy, EBUSY",
    "Cross-device link, EXDEV",
    "The process cannot access the file because it is being used by another process, EBUSY",
    "A required privilege is not held by the client, EPERM",
    "There is not enough space on the disk, ENOSPC"
  })
  void eachSystemsWordsGiveNodesCode(String reason, String code) {
    assertThat(SystemError.from(new FileSystemException("a", null, reason)).code()).isEqualTo(code);
  }

  @Test
  @Timeout(60)
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs sh")
  void withoutSetsidASignalToADetachedGroupReachesTheDescendants() throws Exception {
    try (Resources resources = new Resources("test")) {
      ProcessBinding processes = new ProcessBinding(resources, Optional.empty());
      Child child =
          processes.spawn(
              List.of("/bin/sh", "-c", "sleep 600 & echo $!; wait"),
              directory.toString(),
              System.getenv(),
              List.of("ignore", "pipe", "ignore"),
              /* detached= */ true,
              /* verbatim= */ false);
      long pid = Long.parseLong(new String(child.read(1), UTF_8).strip());
      ProcessHandle grandchild = ProcessHandle.of(pid).orElseThrow();
      try {
        processes.signal(-child.pid(), 15);

        assertThat(child.exited().get()).isEqualTo(128 + 15);
        await().atMost(Duration.ofMinutes(1)).until(() -> grandchild.info().command().isEmpty());
      } finally {
        grandchild.destroyForcibly();
      }
    }
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Only there has Java the same facts to compare")
  void unameGivesTheReleaseAndTheHostName() throws Exception {
    assertThat(OsBinding.uname("-r")).isEqualTo(new OsBinding().release());
    assertThat(OsBinding.uname("-n")).isEqualTo(new OsBinding().hostname());
  }

  @Test
  @EnabledOnOs({OS.WINDOWS, OS.MAC})
  void theSystemsRootsJoinTheJdks() throws Exception {
    List<Certificate> system =
        (OsBinding.WINDOWS ? SystemRoots.WINDOWS : SystemRoots.KEYCHAIN).read();
    List<Certificate> trusted = List.of(TrustedRoots.jdkAnd(system).getAcceptedIssuers());

    assertThat(trusted)
        .containsAll(system)
        .contains(TrustedRoots.jdkAnd(List.of()).getAcceptedIssuers());
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void aJunctionIsALink() throws Exception {
    Path kept =
        Files.createFile(Files.createDirectory(directory.resolve("target")).resolve("kept"));
    Path junction = directory.resolve("junction");
    new ProcessBuilder("cmd", "/c", "mklink", "/J", "junction", "target")
        .directory(directory.toFile())
        .start()
        .waitFor();
    assumeTrue(Files.exists(junction.resolve("kept")), "Wine makes no junctions");

    assertThat(FileModes.kind(junction.toFile())).isEqualTo(0120000);
    try (Resources resources = new Resources("test")) {
      new FileBinding(resources).unlink(junction.toString());
    }
    assertThat(junction).doesNotExist();
    assertThat(kept).exists();
  }
}
