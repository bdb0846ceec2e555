package dev.pluginhost.base.logging;

import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.LogRecord;

/** Opens its target at the first entry, so that a file which nothing goes to costs nothing. */
final class LazyHandler extends Handler {
  private final Supplier<Optional<Handler>> opener;
  private Optional<Handler> target = Optional.empty();
  private boolean tried;

  LazyHandler(Supplier<Optional<Handler>> opener) {
    this.opener = opener;
  }

  @Override
  public synchronized void publish(LogRecord entry) {
    if (!tried) {
      tried = true;
      target = opener.get();
    }
    target.ifPresent(handler -> handler.publish(entry));
  }

  @Override
  public synchronized void flush() {
    target.ifPresent(Handler::flush);
  }

  @Override
  public synchronized void close() {
    tried = true;
    target.ifPresent(Handler::close);
  }
}
