package dev.pluginhost.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.serve.http.HostRecord;
import dev.pluginhost.upstream.process.ProcessId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** The hosts that a world's agents start, which are nobody's children. They end with the world. */
public final class OnDemandHosts implements AutoCloseable {
  /** Where they listen, so that none takes the default port of this machine. */
  public final int port = Ports.reserve();

  private final World world;

  private OnDemandHosts(World world) {
    this.world = world;
    TestFiles.write(
        world.environment().state().resolve("on-demand.json"),
        "{\"version\": 1, \"port\": " + port + "}");
  }

  public static OnDemandHosts of(World world) {
    return world.closeLater(new OnDemandHosts(world));
  }

  public List<HostRecord> running() {
    return HostRecord.running(world.environment());
  }

  public ProcessId only() {
    List<HostRecord> hosts = running();
    assertThat(hosts).hasSize(1);
    return hosts.get(0).process();
  }

  /** Kills the host, and returns when its sockets are closed. */
  public void kill() {
    ProcessId host = only();
    ProcessHandle.of(host.pid()).ifPresent(ProcessHandle::destroyForcibly);
    Wait.until(() -> !host.isAlive() && isFree(port));
  }

  @Override
  public void close() {
    for (HostRecord host : running()) {
      ProcessHandle.of(host.process().pid())
          .ifPresent(
              OS.WINDOWS.isCurrentOs() ? RunningHost::endWithChildren : ProcessHandle::destroy);
      Wait.until(() -> !host.process().isAlive());
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
