package dev.pluginhost.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports for servers that stop and start again. */
public final class Ports {
  /**
   * Below the range from which systems give ports to outgoing connections, one of which could take
   * a stopped server's. A parallel build numbers its test JVMs up to 4, and each has a quarter.
   */
  private static final AtomicInteger next =
      new AtomicInteger(
          5_000
              + 6_500 * (Integer.getInteger("test.fork", 1) - 1)
              + (int) (ProcessHandle.current().pid() % 15) * 300);

  private Ports() {}

  public static int reserve() {
    while (true) {
      try (ServerSocket free =
          new ServerSocket(next.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
        return free.getLocalPort();
      } catch (IOException taken) {
        if (next.get() > 32_000) {
          throw new UncheckedIOException(taken);
        }
      }
    }
  }
}
