package dev.pluginhost.upstream.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What Linux's {@code /proc} says of a process that has not ended. */
record ProcStat(long pid, long group, String startTicks) {
  private static final Path PROC = Path.of("/proc");

  /** Ticks count from boot, so they identify a process only together with this. */
  static final String BOOT = text(PROC.resolve("sys/kernel/random/boot_id")).strip();

  /** Whether {@code /proc} is there, and counts processes as this one does. */
  static boolean listsThisProcess() {
    return text(PROC.resolve("self/stat")).startsWith(ProcessHandle.current().pid() + " ");
  }

  static Optional<ProcStat> of(long pid) {
    String stat = text(PROC.resolve(pid + "/stat"));
    // The fields follow the program's name, which may itself hold spaces and parentheses.
    List<String> fields =
        Splitter.on(' ').omitEmptyStrings().splitToList(stat.substring(stat.lastIndexOf(')') + 1));
    if (fields.size() < 20 || fields.get(0).equals("Z") || fields.get(0).equals("X")) {
      return Optional.empty();
    }
    return Optional.of(new ProcStat(pid, Long.parseLong(fields.get(2)), fields.get(19)));
  }

  static List<ProcStat> inGroup(long group) {
    return Arrays.stream(requireNonNullElse(PROC.toFile().list(), new String[0]))
        .filter(name -> Character.isDigit(name.charAt(0)))
        .flatMap(name -> of(Long.parseLong(name)).stream())
        .filter(stat -> stat.group == group)
        .toList();
  }

  boolean wasStartedWith(String variable, String value) {
    return text(PROC.resolve(pid + "/environ")).contains(variable + "=" + value + "\0");
  }

  ProcessId id() {
    return new ProcessId(pid, BOOT + "/" + startTicks);
  }

  private static String text(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException endedOrNotOurs) {
      return "";
    }
  }
}
