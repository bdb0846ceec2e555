package dev.pluginhost.base.logging;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.time.temporal.ChronoUnit;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Stream;

/**
 * Text with secrets masked. An entry's further lines, such as a stack, are indented, so that none
 * can pass for an entry.
 */
public final class LineFormatter extends Formatter {
  public static final String INDENT = "    ";

  private final Secrets secrets;

  public LineFormatter(Secrets secrets) {
    this.secrets = secrets;
  }

  @Override
  public String format(LogRecord entry) {
    String stack =
        entry.getThrown() == null ? "" : Throwables.getStackTraceAsString(entry.getThrown());
    return Stream.concat(String.valueOf(formatMessage(entry)).lines(), stack.lines())
        .map(this::clean)
        .collect(
            joining(
                System.lineSeparator() + INDENT,
                entry.getInstant().truncatedTo(ChronoUnit.MILLIS)
                    + " "
                    + label(entry.getLevel())
                    + " ",
                System.lineSeparator()));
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
