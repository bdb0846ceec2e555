package dev.pluginhost.runtime.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Facts about the machine and about this process. */
final class OsBinding implements Binding {
  private static final String OS_NAME = System.getProperty("os.name").toLowerCase(Locale.ROOT);
  static final boolean WINDOWS = OS_NAME.startsWith("windows");
  static final boolean MAC = OS_NAME.startsWith("mac");

  record Memory(double total, double free, double heapTotal, double heapUsed) {}

  record Address(String name, String address, int prefix, String mac, boolean internal) {}

  @Exposed
  String platform() {
    if (WINDOWS) {
      return "win32";
    }
    return MAC ? "darwin" : OS_NAME;
  }

  @Exposed
  String arch() {
    String arch = System.getProperty("os.arch");
    return switch (arch) {
      case "amd64", "x86_64" -> "x64";
      case "aarch64" -> "arm64";
      case "x86", "i386" -> "ia32";
      default -> arch;
    };
  }

  /** Scripts expect the version of Darwin, where Java gives that of macOS. */
  @Exposed
  String release() throws IOException {
    return MAC ? uname("-r") : System.getProperty("os.version");
  }

  @Exposed
  String userName() {
    return System.getProperty("user.name");
  }

  @Exposed
  String userHome() {
    return System.getProperty("user.home");
  }

  /** The user's and the group's number. Not for Windows. */
  @Exposed
  List<Long> userIds() {
    var system = new com.sun.security.auth.module.UnixSystem();
    return List.of(system.getUid(), system.getGid());
  }

  @Exposed
  String hostname() throws IOException {
    // Java's way includes a DNS lookup, which on a Mac often takes seconds and then fails.
    if (MAC) {
      return uname("-n");
    }
    Path kernel = Path.of("/proc/sys/kernel/hostname");
    return Files.isReadable(kernel)
        ? Files.readString(kernel).strip()
        : InetAddress.getLocalHost().getHostName();
  }

  @Exposed
  long pid() {
    return ProcessHandle.current().pid();
  }

  @Exposed
  long parentPid() {
    return ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(0L);
  }

  @Exposed
  int processors() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Exposed
  double cpuMicros() {
    return system().getProcessCpuTime() / 1000.0;
  }

  @Exposed
  double load() {
    return Math.max(0, system().getSystemLoadAverage());
  }

  /** The JVM's monotonic clock starts at boot on Linux, macOS and Windows. */
  @Exposed
  double uptimeSeconds() {
    return System.nanoTime() / 1e9;
  }

  @Exposed
  double heapLimit() {
    return (double) Runtime.getRuntime().maxMemory();
  }

  @Exposed
  Memory memory() {
    Runtime jvm = Runtime.getRuntime();
    return new Memory(
        (double) system().getTotalMemorySize(),
        (double) system().getFreeMemorySize(),
        (double) jvm.totalMemory(),
        (double) (jvm.totalMemory() - jvm.freeMemory()));
  }

  @Exposed
  List<Address> addresses() throws IOException {
    List<Address> addresses = new ArrayList<>();
    for (NetworkInterface device : NetworkInterface.networkInterfaces().toList()) {
      byte[] mac = requireNonNullElse(device.getHardwareAddress(), new byte[6]);
      for (InterfaceAddress bound : device.getInterfaceAddresses()) {
        addresses.add(
            new Address(
                device.getName(),
                Addresses.format(bound.getAddress()),
                bound.getNetworkPrefixLength(),
                HexFormat.ofDelimiter(":").formatHex(mac),
                device.isLoopback()));
      }
    }
    return addresses;
  }

  static String uname(String option) throws IOException {
    Process uname = new ProcessBuilder("/usr/bin/uname", option).start();
    try (InputStream output = uname.getInputStream()) {
      return new String(output.readAllBytes(), UTF_8).strip();
    }
  }

  private static OperatingSystemMXBean system() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  }
}
