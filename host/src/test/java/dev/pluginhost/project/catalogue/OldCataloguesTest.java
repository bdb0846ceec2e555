package dev.pluginhost.project.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OldCataloguesTest {
  @RegisterExtension final World world = new World();
  private final Path folder = TestFiles.folder(world.environment().cache().resolve("catalogue"));
  private final CatalogueStore store = new CatalogueStore(world.environment(), Runnable::run);
  private final FakeScheduler clock = new FakeScheduler();

  @Test
  void whatNoHostHasUsedForLongIsRemoved() throws IOException {
    Path recent = saved("recent", Duration.ofDays(59));
    Path usedByAnother = saved("another", Duration.ofDays(400));
    Path other = Files.move(saved("other", Duration.ofDays(400)), folder.resolve("notes.txt"));
    saved("old", Duration.ofDays(61));
    new CatalogueStore(world.environment(), Runnable::run).claim("another");

    sweep();

    assertThat(TestFiles.under(folder)).containsExactlyInAnyOrder(recent, usedByAnother, other);
  }

  @Test
  void whatALongRunningHostUsesStaysUntilItLetsGo() throws IOException {
    Cancellable claim = store.claim("used");
    Path used = saved("used", Duration.ofDays(400));
    sweep();
    assertThat(Files.getLastModifiedTime(used).toInstant())
        .isAfter(Instant.now().minus(Duration.ofDays(1)));

    claim.cancel();
    saved("used", Duration.ofDays(400));
    clock.advance(Duration.ofHours(1));

    assertThat(used).doesNotExist();
  }

  @Test
  void pastTheLimitOfFilesTheOldestGo() throws IOException {
    for (int age = 0; age <= OldCatalogues.MAX_FILES; age++) {
      saved("age-" + age, Duration.ofMinutes(age));
    }

    sweep();

    assertThat(TestFiles.under(folder))
        .hasSize(OldCatalogues.MAX_FILES)
        .doesNotContain(folder.resolve("age-" + OldCatalogues.MAX_FILES + ".json"));
  }

  @Test
  void pastTheLimitOfBytesTheOldestGo() throws IOException {
    Path older = saved("older", Duration.ofDays(1));
    Path large = folder.resolve("large.json");
    try (RandomAccessFile sparse = new RandomAccessFile(large.toFile(), "rw")) {
      sparse.setLength(OldCatalogues.MAX_BYTES);
    }

    sweep();

    assertThat(large).exists();
    assertThat(older).doesNotExist();
  }

  private void sweep() {
    OldCatalogues unused = new OldCatalogues(store, clock);
    clock.advance(Duration.ofSeconds(10));
  }

  private Path saved(String key, Duration age) throws IOException {
    return Files.setLastModifiedTime(
        Files.writeString(folder.resolve(key + ".json"), "{}"),
        FileTime.from(Instant.now().minus(age)));
  }
}
