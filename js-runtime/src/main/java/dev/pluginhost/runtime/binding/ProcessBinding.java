package dev.pluginhost.runtime.binding;

import dev.pluginhost.runtime.system.Processes;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts and signals processes. No child ever shares the JVM's own standard streams. */
final class ProcessBinding implements Binding {
  private static final int SIGKILL = 9;
  private static final int SIGTERM = 15;
  private static final Optional<String> SETSID =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(path -> new File(path).canExecute())
          .findFirst();

  private final Resources resources;
  private final Optional<String> setsid;
  private final Orphans orphans;

  ProcessBinding(Resources resources) {
    this(resources, SETSID);
  }

  ProcessBinding(Resources resources, Optional<String> setsid) {
    this.resources = resources;
    this.setsid = setsid;
    orphans = resources.add(new Orphans());
  }

  /**
   * Starts a program.
   *
   * @param command starts with the program's absolute path
   * @param stdio for each standard stream {@code pipe}, {@code ignore} or a file's absolute path;
   *     for an output also {@code inherit}, and for the errors {@code merge}
   * @param detached whether the child leads a session of its own and outlives the realm
   * @param verbatim on Windows, whether the arguments are quoted already
   */
  @Exposed
  Child spawn(
      List<String> command,
      String directory,
      Map<String, String> environment,
      List<String> stdio,
      boolean detached,
      boolean verbatim)
      throws IOException {
    if (!new File(directory).isDirectory()) {
      throw new SystemError("ENOENT", directory);
    }
    List<String> words = new ArrayList<>();
    if (detached) {
      setsid.ifPresent(words::add);
    }
    words.addAll(OsBinding.WINDOWS ? WindowsArguments.of(command, verbatim) : command);
    ProcessBuilder builder = new ProcessBuilder(words).directory(new File(directory));
    builder.environment().clear();
    builder.environment().putAll(environment);
    if (!detached) {
      orphans.mark(builder.environment());
    }
    builder.redirectInput(input(stdio.get(0)));
    builder.redirectOutput(output(stdio.get(1))).redirectError(output(stdio.get(2)));
    builder.redirectErrorStream(stdio.get(2).equals("merge"));
    Child child = new Child(builder.start(), resources);
    for (int descriptor = 1; descriptor <= 2; descriptor++) {
      if (stdio.get(descriptor).equals("inherit")) {
        child.inherit(descriptor);
      }
    }
    if (!detached) {
      child.endWithRealm();
    }
    return child;
  }

  /** Signal 0 only tests that the process exists. A negative number names a process group. */
  @Exposed
  void signal(long pid, int signal) throws IOException, InterruptedException {
    if (pid == 0 || pid == -1) {
      throw new SystemError("EPERM", "That would signal the process that hosts the script");
    }
    Optional<ProcessHandle> process = ProcessHandle.of(Math.abs(pid));
    boolean sent =
        pid < 0 ? sendToGroup(-pid, signal) : (process.isPresent() && send(process.get(), signal));
    if (!sent) {
      throw new SystemError(pid > 0 && process.isPresent() ? "EPERM" : "ESRCH", "kill");
    }
  }

  /** Without {@code setsid} a detached child leads no group, so its descendants stand for one. */
  private boolean sendToGroup(long leader, int signal) throws IOException, InterruptedException {
    if (!OsBinding.WINDOWS && runKill(-leader, signal)) {
      return true;
    }
    Optional<ProcessHandle> child =
        ProcessHandle.of(leader)
            .filter(it -> it.parent().equals(Optional.of(ProcessHandle.current())));
    if (setsid.isPresent() || child.isEmpty()) {
      return false;
    }
    List<ProcessHandle> descendants = Processes.descendants(child.get()).toList();
    boolean sent = send(child.get(), signal);
    for (ProcessHandle descendant : descendants) {
      send(descendant, signal);
    }
    return sent;
  }

  static boolean send(ProcessHandle process, int signal) throws IOException, InterruptedException {
    if (signal == 0) {
      return process.isAlive();
    }
    if (signal == SIGKILL || OsBinding.WINDOWS) {
      return process.destroyForcibly();
    }
    return signal == SIGTERM ? process.destroy() : runKill(process.pid(), signal);
  }

  /** Java itself can send only TERM and KILL, and only to one process. */
  private static boolean runKill(long pid, int signal) throws IOException, InterruptedException {
    return new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " " + pid)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start()
            .waitFor()
        == 0;
  }

  private static Redirect input(String source) {
    return switch (source) {
      case "pipe" -> Redirect.PIPE;
      case "ignore" -> Redirect.from(Redirect.DISCARD.file());
      default -> Redirect.from(new File(source));
    };
  }

  private static Redirect output(String target) {
    return switch (target) {
      case "pipe", "inherit", "merge" -> Redirect.PIPE;
      case "ignore" -> Redirect.DISCARD;
      default -> Redirect.appendTo(new File(target));
    };
  }
}
