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
   * a stopped server's. Each of the build's two test JVMs has a half.
   */
  private static final AtomicInteger next =
      new AtomicInteger(
          2_000
              + 10_000 * Integer.getInteger("test.fork", 1)
              + (int) (ProcessHandle.current().pid() % 30) * 300);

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
