package dev.pluginhost.base.logging;

import com.google.common.base.Throwables;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.time.temporal.ChronoUnit;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/**
 * One line per entry, with secrets masked. Only a stack trace follows on further, indented lines.
 */
public final class LineFormatter extends Formatter {
  private final Secrets secrets;

  public LineFormatter(Secrets secrets) {
    this.secrets = secrets;
  }

  @Override
  public String format(LogRecord entry) {
    StringBuilder text = new StringBuilder();
    text.append(entry.getInstant().truncatedTo(ChronoUnit.MILLIS))
        .append(' ')
        .append(label(entry.getLevel()))
        .append(' ');
    text.append(clean(String.valueOf(formatMessage(entry)))).append(System.lineSeparator());
    if (entry.getThrown() != null) {
      Throwables.getStackTraceAsString(entry.getThrown())
          .lines()
          .forEach(line -> text.append("    ").append(clean(line)).append(System.lineSeparator()));
    }
    return text.toString();
  }

  private String clean(String text) {
    return secrets.mask(Text.oneLine(text));
  }

  static String label(Level level) {
    if (level.intValue() >= Level.WARNING.intValue()) {
      return level.intValue() >= Level.SEVERE.intValue() ? "ERROR" : "WARN ";
    }
    return level.intValue() >= Level.INFO.intValue() ? "INFO " : "DEBUG";
  }
}
