package dev.pluginhost.base.masking;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.AbstractLogger;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.CallerBoundaryAware;
import org.slf4j.spi.LoggingEventBuilder;

/**
 * Masks each entry before SLF4J's backend sees it, since an embedded host does not own the backend.
 * Loggers are shared by the whole JVM, and so each entry passes the masks of all its hosts.
 */
public final class MaskedLogger extends LegacyAbstractLogger {
  private static final List<UnaryOperator<String>> masks = new CopyOnWriteArrayList<>();

  private final transient Logger backend;

  private MaskedLogger(Logger backend) {
    this.backend = backend;
    this.name = backend.getName();
  }

  public static Logger of(Class<?> owner) {
    return new MaskedLogger(LoggerFactory.getLogger(owner));
  }

  /** Applies {@code mask} to all that is logged, until the result is run. */
  public static Runnable maskWith(UnaryOperator<String> mask) {
    masks.add(mask);
    return () -> masks.remove(mask);
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      @Nullable String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    LoggingEventBuilder entry = backend.atLevel(level);
    if (entry instanceof CallerBoundaryAware located) {
      located.setCallerBoundary(getFullyQualifiedCallerName());
    }
    entry
        .setCause(
            thrown == null || masks.isEmpty()
                ? thrown
                : MaskedThrowable.of(thrown, MaskedLogger::mask))
        .log(mask(String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments))));
  }

  private static String mask(String text) {
    String masked = text;
    for (UnaryOperator<String> mask : masks) {
      masked = mask.apply(masked);
    }
    return masked;
  }

  /** The class that callers call, by which a backend finds their place in the stack. */
  @Override
  protected String getFullyQualifiedCallerName() {
    return AbstractLogger.class.getName();
  }

  @Override
  public boolean isTraceEnabled() {
    return backend.isTraceEnabled();
  }

  @Override
  public boolean isDebugEnabled() {
    return backend.isDebugEnabled();
  }

  @Override
  public boolean isInfoEnabled() {
    return backend.isInfoEnabled();
  }

  @Override
  public boolean isWarnEnabled() {
    return backend.isWarnEnabled();
  }

  @Override
  public boolean isErrorEnabled() {
    return backend.isErrorEnabled();
  }
}
