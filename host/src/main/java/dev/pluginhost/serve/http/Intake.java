package dev.pluginhost.serve.http;

import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpStatus;

/** Counts the bodies of the requests that are open, each of which is in memory until its end. */
final class Intake {
  /** A body takes several times its size: as a tree, and again on its way to a server. */
  private static final long LIMIT = Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 16);

  private final AtomicLong bytes = new AtomicLong();

  static HttpError refusal() {
    return new HttpError(
        HttpStatus.TOO_MANY_REQUESTS_429,
        "ServiceUnavailableError",
        "The open requests hold more than the limit of %s MB, so this one did not run. Try again when some have ended"
            .formatted(LIMIT >> 20));
  }

  /** One request's part. Close it when the request is over. */
  Share share() {
    return new Share();
  }

  final class Share {
    private final AtomicLong own = new AtomicLong();

    /** Whether there is room. Its own bytes do not count, so one of any size can pass by itself. */
    boolean growTo(long size) {
      return bytes.addAndGet(size - own.getAndSet(size)) - size <= LIMIT;
    }

    void close() {
      bytes.addAndGet(-own.getAndSet(0));
    }
  }
}
