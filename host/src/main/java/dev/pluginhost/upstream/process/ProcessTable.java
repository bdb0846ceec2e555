package dev.pluginhost.upstream.process;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.runtime.system.Processes;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** Where this system says which processes there are. */
enum ProcessTable {
  /** Linux's. The JDK's start time moves when the clock is set, and the kernel's ticks do not. */
  PROC {
    @Override
    Optional<ProcessId> find(long pid) {
      return ProcStat.of(pid).map(ProcStat::id);
    }
  },

  /** On Windows and macOS the JDK asks the kernel. */
  JDK {
    @Override
    Optional<ProcessId> find(long pid) {
      return ProcessHandle.of(pid)
          .flatMap(handle -> Processes.info(handle).startInstant())
          .map(start -> new ProcessId(pid, start.toString()));
    }
  },

  /**
   * Linux with no {@code /proc}, or with another container's, which misleads the JDK too. Only
   * {@code kill} can tell whether an id is taken. It takes a negative id for a process group.
   */
  NONE {
    @Override
    Optional<ProcessId> find(long pid) {
      return kill("0", pid) ? Optional.of(ProcessId.undated(pid)) : Optional.empty();
    }

    @Override
    void signal(long pid, boolean forcibly) {
      kill(forcibly ? "KILL" : "TERM", pid);
    }

    @Override
    Stream<ProcessHandle> descendants(ProcessHandle parent) {
      return Stream.empty();
    }
  };

  static final ProcessTable CURRENT = current();

  /** The process that has this id now. */
  abstract Optional<ProcessId> find(long pid);

  void signal(long pid, boolean forcibly) {
    ProcessHandle.of(pid)
        .ifPresent(forcibly ? ProcessHandle::destroyForcibly : ProcessHandle::destroy);
  }

  Stream<ProcessHandle> descendants(ProcessHandle parent) {
    return Processes.descendants(parent);
  }

  private static ProcessTable current() {
    // The BSDs count as Linux elsewhere, but have no need of /proc.
    if (Environment.Os.current() != Environment.Os.LINUX
        || System.getProperty("os.name").endsWith("BSD")) {
      return JDK;
    }
    return ProcStat.listsThisProcess() ? PROC : NONE;
  }

  private static boolean kill(String signal, long pid) {
    // These three stand for many processes at once.
    if (Math.abs(pid) <= 1) {
      return pid == 1 && signal.equals("0");
    }
    try {
      Process kill =
          new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " -- " + pid + " 2>&-").start();
      return ExitCodes.await(kill) == 0;
    } catch (IOException noShell) {
      return false;
    }
  }
}
