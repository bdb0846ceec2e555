package dev.pluginhost.plugin;

import dev.pluginhost.base.masking.MaskedLogger;
import java.text.MessageFormat;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/** Passes a plugin's lines to the host's log, each after the plugin's name. */
record PluginLogger(String plugin) implements System.Logger {
  private static final org.slf4j.Logger log = MaskedLogger.of(PluginLogger.class);

  @Override
  public String getName() {
    return plugin;
  }

  @Override
  public boolean isLoggable(Level level) {
    return level != Level.OFF && log.isEnabledForLevel(translate(level));
  }

  @Override
  public void log(
      Level level,
      @Nullable ResourceBundle bundle,
      @Nullable String message,
      @Nullable Throwable thrown) {
    if (isLoggable(level)) {
      log.atLevel(translate(level)).setCause(thrown).log("[{}] {}", plugin, message);
    }
  }

  @Override
  public void log(
      Level level,
      @Nullable ResourceBundle bundle,
      @Nullable String format,
      Object @Nullable ... parameters) {
    boolean plain = format == null || parameters == null || parameters.length == 0;
    if (isLoggable(level)) {
      log(
          level,
          bundle,
          plain ? format : MessageFormat.format(format, parameters),
          (Throwable) null);
    }
  }

  private static org.slf4j.event.Level translate(Level level) {
    return switch (level) {
      case ALL, TRACE -> org.slf4j.event.Level.TRACE;
      case DEBUG -> org.slf4j.event.Level.DEBUG;
      case INFO -> org.slf4j.event.Level.INFO;
      case WARNING -> org.slf4j.event.Level.WARN;
      case ERROR, OFF -> org.slf4j.event.Level.ERROR;
    };
  }
}
