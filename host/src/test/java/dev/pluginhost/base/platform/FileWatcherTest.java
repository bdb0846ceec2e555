package dev.pluginhost.base.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.TestFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileWatcherTest {
  @TempDir Path folder;
  private final FakeScheduler clock = new FakeScheduler();
  private final AtomicInteger changes = new AtomicInteger();

  @Test
  void aFileAppliesOnceItIsStillAndLaterIfItIsEmptyOrGone() {
    Path file = folder.resolve("not yet/config.json");
    Cancellable watch =
        new FileWatcher(clock, Runnable::run)
            .watch(
                () -> List.of(file),
                Duration.ofMillis(200),
                Duration.ofSeconds(2),
                changes::incrementAndGet);

    TestFiles.write(file, "one");
    clock.advanceMillis(600);
    TestFiles.write(file, "two, longer");
    assertAppliesAfter(400);
    TestFiles.write(file, "");
    assertAppliesAfter(2_600);
    TestFiles.delete(file);
    assertAppliesAfter(2_600);

    watch.cancel();
    assertThat(clock.pendingTimers()).isZero();
  }

  private void assertAppliesAfter(long millis) {
    clock.advanceMillis(millis - 1);
    assertThat(changes).hasValue(0);
    clock.advanceMillis(1);
    assertThat(changes.getAndSet(0)).isOne();
  }
}
