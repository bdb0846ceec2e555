package dev.pluginhost.base.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Closeables;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrivateFilesTest {
  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = new FakeScheduler();
  private final List<Duration> pauses = new ArrayList<>();

  @Test
  void onlyTheOwnerMayOpenAFileOrItsNewFolder() throws IOException {
    Path file = world.root.resolve("secrets/token.json");

    PrivateFiles.write(file, "secret".getBytes(UTF_8));

    assertThat(file).hasContent("secret");
    for (Path path : List.of(file, file.getParent())) {
      if (OS.WINDOWS.isCurrentOs()) {
        assertThat(Files.getFileAttributeView(path, AclFileAttributeView.class).getAcl())
            .extracting(AclEntry::principal)
            .extracting(principal -> principal.getName())
            // Wine keeps a list as a Unix mode, and adds the system when it reads one back.
            .filteredOn(name -> !name.equals("NT AUTHORITY\\SYSTEM"))
            .containsOnly(ProcessHandle.current().info().user().orElseThrow());
      } else {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .endsWith("------");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"draft", "file"})
  @EnabledOnOs(OS.WINDOWS)
  void aRenameWaitsForAScannerToLetGo(String scanned) throws IOException {
    Path draft = TestFiles.write(world.root.resolve("draft"), "new");
    Path file = TestFiles.write(world.root.resolve("file"), "old");
    InputStream scanner = new FileInputStream(world.root.resolve(scanned).toFile());

    BusyFiles.retry(
        () -> Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE),
        10,
        pause -> {
          if (pauses.add(pause) && pauses.size() == 3) {
            Closeables.closeQuietly(scanner);
          }
        });

    assertThat(file).hasContent("new");
    assertThat(pauses).hasSizeGreaterThanOrEqualTo(3);
  }

  @Test
  void aFileThatStaysBusyFailsInTheEndAndAMissingOneAtOnce() {
    assertThatThrownBy(() -> failWith(new NoSuchFileException("gone"))).hasMessage("gone");
    assertThat(pauses).isEmpty();

    assertThatThrownBy(() -> failWith(new AccessDeniedException("busy"))).hasMessage("busy");
    assertThat(pauses.stream().reduce(Duration::plus)).contains(Duration.ofMillis(5115));
  }

  @Test
  void whatACrashLeftIsRemovedButNotWhatAnotherHostIsWriting() throws IOException {
    Environment environment = world.environment();
    aged(environment.cache().resolve("catalogue/.1f.tmp"), Duration.ofMinutes(11));
    aged(environment.data().resolve("plugin-storage/p/.2e.tmp"), Duration.ofDays(2));
    aged(environment.state().resolve("worker-crash-1.log"), Duration.ofDays(31));
    List<Path> kept =
        List.of(
            aged(environment.cache().resolve("catalogue/.3d.tmp"), Duration.ofMinutes(9)),
            aged(environment.data().resolve("plugin-storage/p/key.json"), Duration.ofDays(400)),
            aged(environment.state().resolve("worker-crash-2.log"), Duration.ofDays(29)));

    var unused = new Leftovers(environment, clock, Runnable::run);
    clock.advanceMillis(1000);

    try (var files = Files.walk(world.home)) {
      assertThat(files.filter(Files::isRegularFile)).containsExactlyInAnyOrderElementsOf(kept);
    }
  }

  private void failWith(IOException failure) throws IOException {
    BusyFiles.retry(
        () -> {
          throw failure;
        },
        10,
        pauses::add);
  }

  private Path aged(Path file, Duration age) throws IOException {
    return Files.setLastModifiedTime(
        TestFiles.write(file, ""), FileTime.from(clock.now().minus(age)));
  }
}
