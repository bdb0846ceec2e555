package dev.pluginhost.app;

import com.google.inject.CreationException;
import com.google.inject.ProvisionException;
import com.google.inject.spi.Message;
import dev.pluginhost.base.platform.Text;
import java.util.Collection;
import java.util.List;

/** A part of the host could not be made. The message is that part's own, without Guice's report. */
public final class StartException extends RuntimeException {
  StartException(RuntimeException failure) {
    super("The host could not start: " + reason(failure), failure);
  }

  /** One failure is reported once for each part that needed the broken one. */
  private static String reason(RuntimeException failure) {
    return messages(failure).stream()
        .map(first -> first.getCause() == null ? first.getMessage() : describe(first.getCause()))
        .findFirst()
        .orElseGet(() -> describe(failure));
  }

  private static Collection<Message> messages(RuntimeException failure) {
    if (failure instanceof CreationException creation) {
      return creation.getErrorMessages();
    }
    return failure instanceof ProvisionException provision
        ? provision.getErrorMessages()
        : List.of();
  }

  /** With the place, which is all that a report of an unforeseen failure has to go by. */
  private static String describe(Throwable cause) {
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (frame.getClassName().startsWith("dev.pluginhost.")) {
        return "%s (%s:%s)".formatted(Text.of(cause), frame.getFileName(), frame.getLineNumber());
      }
    }
    return Text.of(cause);
  }
}
