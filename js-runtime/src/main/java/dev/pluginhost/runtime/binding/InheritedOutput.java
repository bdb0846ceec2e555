package dev.pluginhost.runtime.binding;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a child writes to an output that it shares with its realm. It is always drained, so the
 * child never waits for the script, and what the script falls far behind on is dropped.
 */
final class InheritedOutput {
  private static final int MAX_PENDING_BYTES = 1 << 20;

  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final CompletableFuture<Void> ended;
  private boolean open = true;

  InheritedOutput(InputStream pipe, Executor executor) {
    ended = CompletableFuture.runAsync(() -> drain(pipe), executor);
  }

  /** Completes when every process that had the output has closed it. */
  CompletableFuture<Void> ended() {
    return ended;
  }

  /** All that has arrived since it was last taken. */
  synchronized byte[] take() {
    byte[] bytes = pending.toByteArray();
    pending.reset();
    return bytes;
  }

  /** Waits for more, and gives null at the end. */
  synchronized byte @Nullable [] read() throws InterruptedException {
    while (open && pending.size() == 0) {
      wait();
    }
    return pending.size() == 0 ? null : take();
  }

  private void drain(InputStream pipe) {
    // The JDK closes the pipe when the child exits, which would kill a daemon that still writes to
    // it. It needs this lock for that, so that happens only if the child exits before we get here.
    synchronized (pipe) {
      try (pipe) {
        for (byte[] chunk = Bytes.readChunk(pipe); chunk != null; chunk = Bytes.readChunk(pipe)) {
          add(chunk);
        }
      } catch (IOException closed) {
        // That is an end too.
      } finally {
        end();
      }
    }
  }

  private synchronized void add(byte[] chunk) {
    if (pending.size() < MAX_PENDING_BYTES) {
      pending.writeBytes(chunk);
      notifyAll();
    }
  }

  private synchronized void end() {
    open = false;
    notifyAll();
  }
}
