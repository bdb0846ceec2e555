package dev.pluginhost.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Listens to the host's log. */
public final class Logged {
  private Logged() {}

  /** The messages that one class logs from now until the world ends. */
  public static List<String> by(Class<?> source, World world) {
    List<String> messages = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger(source.getName());
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            messages.add(entry.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    logger.addHandler(handler);
    world.closeLater(() -> logger.removeHandler(handler));
    return messages;
  }
}
