package dev.pluginhost.base.logging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogLimitsTest {
  @Test
  void theOldestFileMakesWay(@TempDir Path state) throws IOException {
    Handler files = Logs.openFiles(state, Logs.HOST_FILES, new SimpleFormatter());
    for (int i = 0; i < 17; i++) {
      files.publish(new LogRecord(Level.INFO, "entry " + i + " " + "x".repeat(1 << 20)));
    }
    files.close();

    assertThat(TestFiles.under(state))
        .hasSize(3)
        .noneMatch(file -> TestFiles.read(file).contains("entry 0 "));
  }

  @Test
  void entriesPastTheLimitAreDroppedWhileTheLogIsStuck() {
    CompletableFuture<Void> unstuck = new CompletableFuture<>();
    List<String> written = new CopyOnWriteArrayList<>();
    Handler log =
        new BackgroundHandler(
            new StreamHandler() {
              @Override
              public synchronized void publish(LogRecord entry) {
                written.add(entry.getMessage());
                unstuck.join();
              }
            });
    log.publish(new LogRecord(Level.INFO, "stuck"));
    Wait.until(() -> !written.isEmpty());
    for (int i = 0; i < BackgroundHandler.BACKLOG; i++) {
      log.publish(new LogRecord(Level.INFO, "waits"));
    }

    log.publish(new LogRecord(Level.INFO, "dropped"));
    unstuck.complete(null);
    Wait.until(() -> written.size() > BackgroundHandler.BACKLOG);
    log.publish(new LogRecord(Level.INFO, "later"));

    Wait.until(() -> written.contains("later"));
    assertThat(written).doesNotContain("dropped");
  }
}
