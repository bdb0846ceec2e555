package dev.pluginhost.serve.http;

import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpStatus;

/** Counts the bodies of the requests that are open, each of which is in memory until its end. */
final class Intake {
  /** A body takes several times its size: as a tree, and again on its way to a server. */
  private static final long LIMIT = Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final long MODEST_BYTES = LIMIT / 16;

  /** A body up to this size is always taken, whatever other clients have sent. */
  static final int SMALL_BYTES = 64 << 10;

  static final String REFUSAL =
      "The open requests hold more than the limit of " + (LIMIT >> 20) + " MB";

  /** Each kind has the limit to itself, so that a huge request costs ordinary ones nothing. */
  private final AtomicLong modest = new AtomicLong();

  private final AtomicLong large = new AtomicLong();

  static HttpError refusal() {
    return new HttpError(
        HttpStatus.TOO_MANY_REQUESTS_429,
        "ServiceUnavailableError",
        REFUSAL + ", so this one did not run. Try again when some have ended");
  }

  /** One request's part. Close it when the request is over. */
  Share share() {
    return new Share();
  }

  final class Share {
    private long own;

    /** Whether there is room. Its own bytes do not count, so one of any size can pass by itself. */
    synchronized boolean growTo(long size) {
      close();
      own = size;
      return accountFor(size).getAndAdd(size) <= LIMIT;
    }

    synchronized void close() {
      accountFor(own).addAndGet(-own);
      own = 0;
    }

    private AtomicLong accountFor(long size) {
      return size <= MODEST_BYTES ? modest : large;
    }
  }
}
