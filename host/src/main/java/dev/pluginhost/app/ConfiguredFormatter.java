package dev.pluginhost.app;

import com.google.common.base.Suppliers;
import dev.pluginhost.base.logging.JsonFormatter;
import dev.pluginhost.base.logging.LineFormatter;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.Setting;
import java.util.function.Supplier;
import java.util.logging.Formatter;
import java.util.logging.LogRecord;

/**
 * The format that the global config asks for. That is read at the first entry, on the log's own
 * thread, so even the earliest entries have it and the host's start does not wait.
 */
public final class ConfiguredFormatter extends Formatter {
  private final Supplier<Formatter> chosen;

  public ConfiguredFormatter(Environment environment, Secrets secrets) {
    chosen =
        Suppliers.memoize(
            () ->
                wantsJson(environment, secrets)
                    ? new JsonFormatter(secrets)
                    : new LineFormatter(secrets));
  }

  @Override
  public String format(LogRecord entry) {
    return chosen.get().format(entry);
  }

  private static boolean wantsJson(Environment environment, Secrets secrets) {
    try {
      return new ConfigFiles(environment, secrets, environment.directory(), false)
          .load()
          .settings()
          .choice(Setting.LOG_FORMAT)
          .equals("json");
    } catch (ConfigException reportedByEachProject) {
      return false;
    }
  }
}
