package dev.pluginhost.serve.http;

import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty's threads. */
final class HttpThreads extends QueuedThreadPool {
  private static final int IDLE_MILLIS = 60_000;

  HttpThreads() {
    // Jetty's own queue starts JMX to size itself, which takes a fifth of a second.
    super(64, 2, IDLE_MILLIS, 0, new LinkedBlockingQueue<>(), null);
    setName("plugin-host-http");
  }

  /**
   * After each response, Jetty has another thread look for the connection's next request. The
   * {@link Router} never blocks, so the thread that responded can do that.
   */
  @Override
  public void execute(Runnable task) {
    if (task instanceof Connection) {
      task.run();
    } else {
      super.execute(task);
    }
  }
}
