package dev.pluginhost.base.platform;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.regex.Pattern;

/** Makes text fit to show to a person. */
public final class Text {
  /** ECMA-48's control sequences, such as colours; its commands, such as links; and the rest. */
  private static final Pattern TERMINAL_SEQUENCE =
      Pattern.compile(
          "(?:\\e\\[|\\x9B)[0-?]*+[ -/]*+[@-~]|\\e][^\\a\\e\\n]*+(?:\\a|\\e\\\\)|\\e[ -/]*+[0-~]");

  private static final Pattern LINE_BREAK = Pattern.compile("\\R\\s*+");
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t]]");
  private static final CharMatcher BETWEEN_WORDS =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\"<>"));

  private Text() {}

  /** Foreign text on one line, unable to forge a log entry or steer a terminal. */
  public static String oneLine(String text) {
    return CONTROL.matcher(LINE_BREAK.matcher(unstyled(text)).replaceAll(" | ")).replaceAll(" ");
  }

  /** Without what is meant for a terminal, such as colours. */
  public static String unstyled(String text) {
    return TERMINAL_SEQUENCE.matcher(text).replaceAll("");
  }

  public static String shorten(String text, int length) {
    return Ascii.truncate(text, length, "...");
  }

  /**
   * Shortens text whose secrets are masked later. Half a secret would not be, so no word is cut.
   */
  public static String excerpt(String text, int length) {
    return text.length() <= length
        ? text
        : text.substring(0, BETWEEN_WORDS.lastIndexIn(text.substring(0, length)) + 1) + "...";
  }

  public static String of(Duration duration) {
    long millis = Math.max(0, duration.toMillis());
    if (millis < 2_000) {
      return millis + " ms";
    }
    return millis < 120_000 ? Math.round(millis / 1000.0) + " s" : duration.toMinutes() + " min";
  }

  /** An age, such as "3 min ago". */
  public static String ago(Duration age) {
    if (age.toHours() >= 2) {
      return age.toDays() >= 2 ? age.toDays() + " days ago" : age.toHours() + " h ago";
    }
    return age.toMinutes() >= 2
        ? age.toMinutes() + " min ago"
        : Math.max(0, age.toSeconds()) + " s ago";
  }

  /** What went wrong, in the words of the exception. */
  public static String of(Throwable failure) {
    String message = failure.getMessage();
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      return message + " (" + failure.getClass().getSimpleName() + ")";
    }
    return message == null || message.isBlank() ? failure.getClass().getSimpleName() : message;
  }
}
