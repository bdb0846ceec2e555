package dev.pluginhost.runtime.binding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Ends what a realm's children have left running, as with {@code sh -c 'server &'}. Nothing links
 * such a process to its dead parent, so it is found by a variable that it has inherited. That takes
 * Linux's {@code /proc}. A daemon that has started a session of its own is spared.
 */
final class Orphans implements AutoCloseable {
  private static final String VARIABLE = "PLUGIN_HOST_REALM";
  private static final File PROC = new File("/proc");
  private static final int SESSION_FIELD = 3;
  private static final int POLLS_UNTIL_KILL = 20;
  private static final int MAX_POLLS = 40;
  private static final long POLL_MILLIS = 50;

  private final String mark = UUID.randomUUID().toString();
  private volatile boolean anyMarked;

  void mark(Map<String, String> environment) {
    anyMarked = true;
    environment.put(VARIABLE, mark);
  }

  @Override
  public void close() {
    // In a container that sees another's /proc, its ids would be those of strangers.
    if (!anyMarked || !read("self/stat").startsWith(ProcessHandle.current().pid() + " ")) {
      return;
    }
    List<ProcessHandle> living = living();
    living.forEach(ProcessHandle::destroy);
    for (int polls = 0; polls < MAX_POLLS && !living.isEmpty(); polls++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(POLL_MILLIS));
      living = living();
      if (polls >= POLLS_UNTIL_KILL) {
        living.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private List<ProcessHandle> living() {
    String session = sessionOf("self");
    return Arrays.stream(requireNonNullElse(PROC.list(), new String[0]))
        .filter(name -> Character.isDigit(name.charAt(0)) && sessionOf(name).equals(session))
        .filter(pid -> read(pid + "/environ").contains(VARIABLE + "=" + mark))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .toList();
  }

  private static String sessionOf(String pid) {
    String stat = read(pid + "/stat");
    // The fields follow the program's name, which may itself hold spaces and parentheses.
    String fields = stat.substring(stat.lastIndexOf(')') + 1).strip();
    return Splitter.on(' ').splitToStream(fields).skip(SESSION_FIELD).findFirst().orElse("");
  }

  private static String read(String file) {
    try (InputStream in = new FileInputStream(new File(PROC, file))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException endedOrNotOurs) {
      return "";
    }
  }
}
