package dev.pluginhost.plugin;

import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.masking.MaskedLogger;
import dev.pluginhost.base.platform.Text;
import java.nio.file.FileSystemException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;

/** Puts what plugin code threw into words. */
public final class Failures {
  private static final Logger log = MaskedLogger.of(Failures.class);

  private Failures() {}

  /** Logs the stack of what a Java plugin threw. A script logs its own. */
  public static void logStack(String plugin, String during, Throwable thrown) {
    Throwable failure = Futures.unwrap(thrown);
    if (!(failure instanceof CallFailure
        || failure instanceof TimeoutException
        || failure instanceof InterruptedException
        || failure instanceof CancellationException)) {
      log.info("[{}] {} threw:", plugin, during, failure);
    }
  }

  /**
   * The message alone where its author wrote it for people, and with the class where the JVM did.
   */
  public static String describe(Throwable thrown) {
    Throwable failure = Futures.unwrap(thrown);
    Throwable cause = failure.getCause();
    if (failure instanceof ExceptionInInitializerError && cause != null) {
      return describe(cause);
    }
    String message = failure.getMessage();
    boolean needsClass =
        failure instanceof Error
            || failure instanceof NullPointerException
            || failure instanceof FileSystemException;
    return Text.unstyled(
        message == null || message.isBlank() || needsClass ? failure.toString() : message);
  }
}
