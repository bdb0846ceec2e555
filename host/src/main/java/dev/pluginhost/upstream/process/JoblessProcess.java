package dev.pluginhost.upstream.process;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.platform.win32.BaseTSD.SIZE_T;
import com.sun.jna.platform.win32.Kernel32;
import com.sun.jna.platform.win32.Kernel32Util;
import com.sun.jna.platform.win32.WinBase;
import com.sun.jna.platform.win32.WinNT;
import com.sun.jna.platform.win32.WinNT.HANDLE;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.win32.StdCallLibrary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts a Windows process outside the job objects that this one is in, with a hidden console of
 * its own. The JDK can ask for neither.
 */
record JoblessProcess(String commandLine, Path directory, Map<String, String> variables) {
  private static final int FLAGS =
      WinBase.CREATE_SUSPENDED
          | WinBase.CREATE_NO_WINDOW
          | WinBase.CREATE_NEW_PROCESS_GROUP
          | WinBase.CREATE_UNICODE_ENVIRONMENT;
  private static final SIZE_T PROC_THREAD_ATTRIBUTE_PARENT_PROCESS = new SIZE_T(0x20000);

  private static final Kernel32 kernel = Kernel32.INSTANCE;
  private static final MoreKernel32 more = Native.load("kernel32", MoreKernel32.class);

  /** What JNA's mapping lacks. Its {@code CreateProcess} takes no {@code STARTUPINFOEX}. */
  interface MoreKernel32 extends StdCallLibrary {
    boolean IsProcessInJob(HANDLE process, @Nullable HANDLE job, IntByReference result);

    int ResumeThread(HANDLE thread);

    boolean InitializeProcThreadAttributeList(
        Pointer list, int count, int flags, LongByReference size);

    boolean UpdateProcThreadAttribute(
        Pointer list,
        int flags,
        SIZE_T attribute,
        Pointer value,
        SIZE_T size,
        @Nullable Pointer previous,
        @Nullable Pointer previousSize);

    boolean CreateProcessW(
        @Nullable Pointer application,
        char[] commandLine,
        @Nullable Pointer processAttributes,
        @Nullable Pointer threadAttributes,
        boolean inheritHandles,
        int flags,
        byte[] environment,
        char[] directory,
        Pointer startup,
        WinBase.PROCESS_INFORMATION created);
  }

  /** Returns the process, whose handle the caller closes. It is in a job only if all means fail. */
  HANDLE start() throws IOException {
    Optional<WinBase.PROCESS_INFORMATION> created = create(WinBase.CREATE_BREAKAWAY_FROM_JOB, null);
    if (created.isEmpty() || isInJob(created.get().hProcess)) {
      Optional<WinBase.PROCESS_INFORMATION> adopted = createBelowAnAncestor();
      if (adopted.isPresent()) {
        created.ifPresent(JoblessProcess::discard);
        created = adopted;
      }
    }
    WinBase.PROCESS_INFORMATION process =
        created.or(() -> create(0, null)).orElseThrow(() -> lastError("CreateProcess"));
    more.ResumeThread(process.hThread);
    kernel.CloseHandle(process.hThread);
    return process.hProcess;
  }

  static IOException lastError(String function) {
    return new IOException(function + ": " + Kernel32Util.formatMessage(Native.getLastError()));
  }

  /**
   * A job may forbid breaking away. But a process joins the job of the parent that is named for it,
   * and the agent that made the job is not in it. It takes that parent's token too, so the search
   * ends with this user's processes.
   */
  private Optional<WinBase.PROCESS_INFORMATION> createBelowAnAncestor() {
    ProcessHandle self = ProcessHandle.current();
    Optional<String> user = self.info().user();
    List<ProcessHandle> ancestors =
        Stream.iterate(self.parent(), Optional::isPresent, one -> one.orElseThrow().parent())
            .map(Optional::orElseThrow)
            .takeWhile(ancestor -> user.isPresent() && ancestor.info().user().equals(user))
            .toList();
    // Where a terminal keeps them all in a job, the oldest is at least outside the agent's.
    return createBelow(ancestors, parent -> !isInJob(parent))
        .or(() -> createBelow(Lists.reverse(ancestors), parent -> true));
  }

  private Optional<WinBase.PROCESS_INFORMATION> createBelow(
      List<ProcessHandle> candidates, Predicate<HANDLE> suits) {
    return candidates.stream()
        .map(candidate -> createBelow(candidate, suits))
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow)
        .findFirst();
  }

  private Optional<WinBase.PROCESS_INFORMATION> createBelow(
      ProcessHandle ancestor, Predicate<HANDLE> suits) {
    int rights = WinNT.PROCESS_CREATE_PROCESS | WinNT.PROCESS_QUERY_INFORMATION;
    HANDLE parent = kernel.OpenProcess(rights, false, (int) ancestor.pid());
    if (parent == null) {
      return Optional.empty();
    }
    try (Memory value = new Memory(Native.POINTER_SIZE);
        Memory list = new Memory(256)) {
      value.setPointer(0, parent.getPointer());
      boolean usable =
          suits.test(parent)
              && more.InitializeProcThreadAttributeList(
                  list, 1, 0, new LongByReference(list.size()))
              && more.UpdateProcThreadAttribute(
                  list,
                  0,
                  PROC_THREAD_ATTRIBUTE_PARENT_PROCESS,
                  value,
                  new SIZE_T(value.size()),
                  null,
                  null);
      return usable ? create(WinBase.EXTENDED_STARTUPINFO_PRESENT, list) : Optional.empty();
    } finally {
      kernel.CloseHandle(parent);
    }
  }

  private Optional<WinBase.PROCESS_INFORMATION> create(int flags, @Nullable Pointer attributes) {
    WinBase.STARTUPINFO plain = new WinBase.STARTUPINFO();
    // With none given. Else Wine copies whatever handles have our numbers in the named parent.
    plain.dwFlags = WinBase.STARTF_USESTDHANDLES;
    plain.write();
    // A STARTUPINFOEX is a STARTUPINFO, which begins with the whole size, and then the attributes.
    try (Memory startup = new Memory(plain.size() + Native.POINTER_SIZE)) {
      startup.write(0, plain.getPointer().getByteArray(0, plain.size()), 0, plain.size());
      startup.setInt(0, attributes == null ? plain.size() : (int) startup.size());
      startup.setPointer(plain.size(), attributes);
      WinBase.PROCESS_INFORMATION created = new WinBase.PROCESS_INFORMATION();
      return more.CreateProcessW(
              null,
              Native.toCharArray(commandLine),
              null,
              null,
              false,
              FLAGS | flags,
              environmentBlock(),
              Native.toCharArray(directory.toString()),
              startup,
              created)
          ? Optional.of(created)
          : Optional.empty();
    }
  }

  private byte[] environmentBlock() {
    return variables.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(String.CASE_INSENSITIVE_ORDER))
        .map(variable -> variable.getKey() + "=" + variable.getValue() + "\0")
        .collect(joining("", "", "\0"))
        .getBytes(UTF_16LE);
  }

  private static boolean isInJob(HANDLE process) {
    IntByReference result = new IntByReference();
    return !more.IsProcessInJob(process, null, result) || result.getValue() != 0;
  }

  private static void discard(WinBase.PROCESS_INFORMATION suspended) {
    kernel.TerminateProcess(suspended.hProcess, 0);
    kernel.CloseHandle(suspended.hThread);
    kernel.CloseHandle(suspended.hProcess);
  }
}
