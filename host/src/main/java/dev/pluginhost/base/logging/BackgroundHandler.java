package dev.pluginhost.base.logging;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.logging.Handler;
import java.util.logging.LogRecord;

/**
 * Writes on a thread of its own, and drops entries when that is stuck: an agent that does not read
 * the host's stderr must not freeze it.
 */
final class BackgroundHandler extends Handler {
  static final int BACKLOG = 2000;

  private final Handler target;
  private final ThreadPoolExecutor writer =
      new ThreadPoolExecutor(
          0,
          1,
          30,
          SECONDS,
          new LinkedBlockingQueue<>(BACKLOG),
          new ThreadFactoryBuilder().setNameFormat("plugin-host-log").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardPolicy());

  BackgroundHandler(Handler target) {
    this.target = target;
  }

  @Override
  public void publish(LogRecord entry) {
    writer.execute(
        () -> {
          target.publish(entry);
          target.flush();
        });
  }

  @Override
  public void flush() {
    CountDownLatch written = new CountDownLatch(1);
    writer.execute(written::countDown);
    boolean unused = Uninterruptibles.awaitUninterruptibly(written, Duration.ofMillis(500));
  }

  @Override
  public void close() {
    writer.execute(target::close);
    flush();
  }
}
