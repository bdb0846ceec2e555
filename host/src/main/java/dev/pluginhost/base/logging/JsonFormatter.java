package dev.pluginhost.base.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import java.time.temporal.ChronoUnit;
import java.util.logging.Formatter;
import java.util.logging.LogRecord;

/** One JSON object per entry and line, with secrets masked. */
public final class JsonFormatter extends Formatter {
  private final Secrets secrets;

  public JsonFormatter(Secrets secrets) {
    this.secrets = secrets;
  }

  @Override
  public String format(LogRecord entry) {
    String message =
        String.valueOf(formatMessage(entry)).lines().map(Text::oneLine).collect(joining("\n"));
    // Masked before it is encoded, which would change a secret that holds a quote.
    ObjectNode json =
        Json.object()
            .put("time", entry.getInstant().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("level", Ascii.toLowerCase(LineFormatter.label(entry.getLevel()).strip()))
            .put("logger", entry.getLoggerName())
            .put("message", secrets.mask(message));
    if (entry.getThrown() != null) {
      json.put("stack", secrets.mask(Throwables.getStackTraceAsString(entry.getThrown())));
    }
    return new String(Json.bytes(json), UTF_8) + "\n";
  }
}
