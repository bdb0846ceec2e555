package dev.pluginhost.plugin;

import dev.pluginhost.base.concurrent.Futures;
import java.nio.file.FileSystemException;

/** Puts what plugin code threw into words. */
public final class Failures {
  private Failures() {}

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
    return message == null || message.isBlank() || needsClass ? failure.toString() : message;
  }
}
