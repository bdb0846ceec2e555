package dev.pluginhost.testing;

import dev.pluginhost.base.concurrent.SerialQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails any test during which a task of a {@link SerialQueue} threw. JUnit finds it by itself. */
public final class QueueFailures implements AfterEachCallback {
  private static final Logger QUEUES = Logger.getLogger(SerialQueue.class.getName());
  private static final Queue<Throwable> thrown = new ConcurrentLinkedQueue<>();

  static {
    QUEUES.setFilter(entry -> thrown.add(entry.getThrown()));
  }

  /** The oldest failure, for a test that expects one. */
  public static Throwable take() {
    return thrown.remove();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Throwable first = thrown.poll();
    thrown.clear();
    if (first != null) {
      throw new AssertionError("A task of a serial queue threw", first);
    }
  }
}
