package dev.pluginhost.base.concurrent;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.base.masking.MaskedLogger;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;

/** Closes what the host has started, last first, also after a start that got only half-way. */
public final class Lifecycle implements AutoCloseable {
  private static final Logger log = MaskedLogger.of(Lifecycle.class);

  private final Deque<AutoCloseable> started = new ConcurrentLinkedDeque<>();

  private final CountDownLatch stopRequested = new CountDownLatch(1);

  /** Call this from a constructor: dependencies are built first, so they are closed later. */
  public void onClose(AutoCloseable resource) {
    started.push(resource);
  }

  /** Asks whoever runs the host to close it. */
  public void requestStop() {
    stopRequested.countDown();
  }

  public void awaitStopRequest() {
    Uninterruptibles.awaitUninterruptibly(stopRequested);
  }

  @Override
  public synchronized void close() {
    for (AutoCloseable resource = started.poll(); resource != null; resource = started.poll()) {
      try {
        resource.close();
      } catch (Exception e) {
        log.warn("A part of the host did not stop cleanly", e);
      }
    }
  }
}
