package dev.pluginhost.cli.logs;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.logging.LineFormatter;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One entry of the log, whichever format it was written in.
 *
 * @param message with its further lines, such as a stack
 */
public record LogEntry(Instant time, String level, String message) {
  private static final Pattern TEXT = Pattern.compile("(?s)(\\S+) (\\w+) {1,2}(.*)");
  private static final DateTimeFormatter SHOWN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);

  /** Nothing for what is no entry, such as half of one that a full disk cut off. */
  static Optional<LogEntry> parse(String written) {
    try {
      return written.startsWith("{")
          ? Optional.of(fromJson(Json.parse(written)))
          : fromText(written);
    } catch (IOException | DateTimeParseException damaged) {
      return Optional.empty();
    }
  }

  public ObjectNode toJson() {
    return Json.object().put("time", time.toString()).put("level", level).put("message", message);
  }

  /** For a person, and so in local time. */
  public String show() {
    return "%s %-5s %s"
        .formatted(
            SHOWN.format(time.atZone(ZoneId.systemDefault())),
            Ascii.toUpperCase(level),
            message.replace("\n", "\n" + LineFormatter.INDENT));
  }

  private static LogEntry fromJson(JsonNode json) {
    String text = json.path("message").asText() + "\n" + json.path("stack").asText();
    return new LogEntry(
        Instant.parse(json.path("time").asText()),
        json.path("level").asText(),
        text.lines().collect(joining("\n")));
  }

  private static Optional<LogEntry> fromText(String written) {
    Matcher parts = TEXT.matcher(written.lines().collect(joining("\n")));
    return parts.matches()
        ? Optional.of(
            new LogEntry(
                Instant.parse(parts.group(1)),
                Ascii.toLowerCase(parts.group(2)),
                parts.group(3).replace("\n" + LineFormatter.INDENT, "\n")))
        : Optional.empty();
  }
}
