package dev.pluginhost.protocol.call;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.Optional;

/** MCP's log levels, the least severe first. */
public enum LogLevel {
  DEBUG,
  INFO,
  NOTICE,
  WARNING,
  ERROR,
  CRITICAL,
  ALERT,
  EMERGENCY;

  public static final String NOTIFICATION = "notifications/message";

  public static Optional<LogLevel> of(JsonNode label) {
    return Arrays.stream(values())
        .filter(level -> level.label().equals(label.asText()))
        .findFirst();
  }

  public String label() {
    return Ascii.toLowerCase(name());
  }

  /** Whether somebody who set this level wants the message with these params. */
  public boolean admits(JsonNode params) {
    return of(params.path("level")).orElse(INFO).compareTo(this) >= 0;
  }
}
