package dev.pluginhost.base.logging;

import dev.pluginhost.base.masking.MaskedLogger;
import java.util.function.LongSupplier;
import org.slf4j.Logger;

/**
 * Logs what one server writes for people. {@link Logs} gives that files of its own, so that a
 * talkative server cannot push the host's entries out. To any other backend it is a detail.
 */
public final class ServerOutput {
  private static final Logger log = MaskedLogger.of(ServerOutput.class);

  private final OutputLimiter limiter;

  public ServerOutput(String server, LongSupplier nanoTime) {
    limiter = new OutputLimiter(line -> log.debug("[{}] {}", server, line), nanoTime);
  }

  public synchronized void print(String text) {
    if (log.isDebugEnabled()) {
      limiter.print(text);
    }
  }
}
