package dev.pluginhost.cli.logs;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.logging.JsonFormatter;
import dev.pluginhost.base.logging.LineFormatter;
import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.base.platform.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFilesTest {
  private static final Formatter TEXT = new LineFormatter(new Secrets());
  private static final Formatter JSON = new JsonFormatter(new Secrets());

  @TempDir Path folder;

  @Test
  void entriesOfSeveralHostsAndBothFormatsComeWholeAndInOrder() throws IOException {
    String frame = "é: SyntaxError\n2 | let a b\n  |       ^";
    String forged = "said\n2030-01-01T00:00:00Z ERROR forged";
    append(
        "host-0.0.log", entry(TEXT, 1, frame) + "cut off by a full di\n" + entry(TEXT, 4, forged));
    append("host-1.0.log", entry(JSON, 2, frame) + "{\"time\": \n" + entry(JSON, 3, "third"));

    assertThat(files().next())
        .extracting(LogEntry::message)
        .containsExactly(frame, frame, "third", forged);
  }

  @Test
  void aFollowerGetsEachEntryOnceThroughARotation() throws IOException {
    append("host-0.0.log", entry(TEXT, 1, "one"));
    LogFiles files = files();
    assertThat(files.next()).hasSize(1);

    append("host-0.0.log", entry(TEXT, 2, "two"));
    Files.move(folder.resolve("host-0.0.log"), folder.resolve("host-0.1.log"));
    append("host-0.0.log", entry(TEXT, 3, "three"));

    assertThat(Stream.of(files.next(), files.next(), files.next()).flatMap(List::stream))
        .extracting(LogEntry::message)
        .containsExactly("two", "three");
  }

  @Test
  void anEntryThatIsStillBeingWrittenWaits() throws IOException {
    LogFiles files = files();
    assertThat(files.next()).isEmpty();
    String written = entry(TEXT, 1, "a long stack\nat here");

    append("host-0.0.log", written.substring(0, written.indexOf('\n') + 1));
    assertThat(files.next()).isEmpty();
    append("host-0.0.log", written.substring(written.indexOf('\n') + 1));
    assertThat(files.next()).isEmpty();

    assertThat(files.next()).extracting(LogEntry::message).containsExactly("a long stack\nat here");
  }

  private LogFiles files() {
    return new LogFiles(folder, List.of(Logs.HOST_FILES));
  }

  private void append(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text, CREATE, APPEND);
  }

  private static String entry(Formatter format, int second, String message) {
    LogRecord entry = new LogRecord(Level.INFO, message);
    entry.setInstant(Instant.ofEpochSecond(second));
    return format.format(entry);
  }
}
