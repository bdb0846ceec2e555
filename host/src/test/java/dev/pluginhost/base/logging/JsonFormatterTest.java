package dev.pluginhost.base.logging;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class JsonFormatterTest {
  @Test
  void anEntryIsOneMaskedLineWhateverItHolds() throws IOException {
    Secrets secrets = new Secrets();
    secrets.add("pass\"word\\1");
    LogRecord entry = new LogRecord(Level.WARNING, "é said \"}\n{\" and pass\"word\\1");
    entry.setLoggerName("dev.pluginhost.x");
    entry.setThrown(new IOException("with pass\"word\\1"));

    String line = new JsonFormatter(secrets).format(entry);

    assertThat(line).hasLineCount(1).endsWith("\n");
    JsonNode json = Json.parse(line);
    assertThat(json.path("level").asText()).isEqualTo("warn");
    assertThat(json.path("logger").asText()).isEqualTo("dev.pluginhost.x");
    assertThat(json.path("message").asText()).isEqualTo("é said \"}\n{\" and ***");
    assertThat(json.path("stack").asText()).startsWith("java.io.IOException: with ***");
  }
}
