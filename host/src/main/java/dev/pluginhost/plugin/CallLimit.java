package dev.pluginhost.plugin;

import dev.pluginhost.protocol.call.Undelivered;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Bounds the threads that one version of a plugin holds. A call counts until the plugin's code has
 * returned, even if it was cancelled long before, since that code may ignore an interrupt.
 */
final class CallLimit {
  static final int MAX_OPEN = 1024;

  private final String kind;
  private final AtomicInteger open = new AtomicInteger();

  /**
   * @param kind what is counted, in the plural
   */
  CallLimit(String kind) {
    this.kind = kind;
  }

  /** Runs plugin code on this thread, or throws a {@link CallFailure} without running it. */
  <T> T run(Callable<T> code) throws Exception {
    if (open.getAndUpdate(count -> count < MAX_OPEN ? count + 1 : count) >= MAX_OPEN) {
      throw refusal();
    }
    try {
      return code.call();
    } finally {
      open.decrementAndGet();
    }
  }

  /** For code that cleans up after a call. It is never refused, but counts while it runs. */
  Runnable counted(Runnable cleanUp) {
    return () -> {
      open.incrementAndGet();
      try {
        cleanUp.run();
      } finally {
        open.decrementAndGet();
      }
    };
  }

  CallFailure refusal() {
    return new CallFailure(
        "it has reached its limit of %s open %s. Try again when some have ended."
            .formatted(MAX_OPEN, kind),
        Undelivered.NOT_RUN);
  }
}
