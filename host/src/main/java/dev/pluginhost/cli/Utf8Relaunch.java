package dev.pluginhost.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pluginhost.upstream.process.ExitCodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the program again under a UTF-8 locale. In the C locale, as containers and service managers
 * give it, a JVM can neither open a path nor pass a child an argument that is not ASCII, and
 * nothing but the locale at its start changes that.
 */
final class Utf8Relaunch {
  /** The first JVM's pid, a space, and its {@code LC_ALL}. */
  private static final String VARIABLE = "PLUGIN_HOST_RELAUNCHED";

  private static final Path COMMAND_LINE = Path.of("/proc/self/cmdline");

  private Utf8Relaunch() {}

  static boolean isNeeded() {
    String encoding = System.getProperty("sun.jnu.encoding", "");
    return (encoding.equals("ANSI_X3.4-1968") || encoding.equals("US-ASCII"))
        && System.getenv(VARIABLE) == null
        && Files.isReadable(COMMAND_LINE);
  }

  /** Returns the exit code of the second JVM. */
  static int run() throws IOException, InterruptedException {
    // As /proc counts, which in a container need not be as the JVM does.
    Path pid = Files.readSymbolicLink(Path.of("/proc/self"));
    // This JVM has already lost the bytes of its arguments, and could not pass them on if it had
    // them.
    String[] words = Files.readString(COMMAND_LINE, ISO_8859_1).split("\0", -1);
    StringBuilder script = new StringBuilder("exec \"$(readlink /proc/" + pid + "/exe)\"");
    for (int i = 1; i < words.length - 1; i++) {
      script.append(" \"$(printf '");
      words[i]
          .chars()
          .forEach(
              octet ->
                  script.append(
                      octet < 128 && Character.isLetterOrDigit(octet)
                          ? Character.toString(octet)
                          : "\\%03o".formatted(octet)));
      script.append("')\"");
    }
    ProcessBuilder second = new ProcessBuilder("/bin/sh", "-c", script.toString()).inheritIO();
    second.environment().put(VARIABLE, pid + " " + requireNonNullElse(System.getenv("LC_ALL"), ""));
    second.environment().put("LC_ALL", "C.UTF-8");
    Process process = second.start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  process.destroy();
                  ExitCodes.await(process);
                }));
    return process.waitFor();
  }

  /**
   * In the second JVM: ties its life to the first, and returns the environment that the user gave.
   */
  static Map<String, String> adopt(Map<String, String> variables) {
    Map<String, String> original = new HashMap<>(variables);
    String handedOver = original.remove(VARIABLE);
    if (handedOver != null) {
      List<String> parts = Splitter.on(' ').limit(2).splitToList(handedOver);
      original.compute("LC_ALL", (name, utf8) -> Strings.emptyToNull(parts.get(1)));
      Thread watcher = new Thread(() -> exitAfter(parts.get(0)), "plugin-host-parent");
      watcher.setDaemon(true);
      watcher.start();
    }
    return original;
  }

  /** The first JVM cannot pass on a SIGKILL. */
  private static void exitAfter(String parent) {
    while (isChildOf(parent)) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    System.exit(1);
  }

  private static boolean isChildOf(String parent) {
    try {
      return Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1)
          .contains("PPid:\t" + parent);
    } catch (IOException outOfDescriptors) {
      return true;
    }
  }
}
