package dev.pluginhost.upstream.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.jna.platform.win32.Kernel32;
import com.sun.jna.platform.win32.WinBase;
import com.sun.jna.platform.win32.WinNT.HANDLE;
import com.sun.jna.ptr.IntByReference;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;

/**
 * Runs behind a {@code cmd.exe} that is in no job. It inherits no handle, since the agent would
 * wait for the end of a pipe that the daemon held, so its standard error comes through a named
 * pipe.
 */
final class WindowsDaemon implements Daemon {
  private static final int PIPE_BYTES = 64 << 10;

  private final Kernel32 kernel = Kernel32.INSTANCE;
  private final HANDLE errors;
  private final HANDLE shell;

  WindowsDaemon(List<String> command, Environment environment, Map<String, String> variables)
      throws IOException {
    String pipe = "\\\\.\\pipe\\plugin-host-" + UUID.randomUUID();
    errors =
        kernel.CreateNamedPipe(
            pipe, WinBase.PIPE_ACCESS_INBOUND, WinBase.PIPE_TYPE_BYTE, 1, 0, PIPE_BYTES, 0, null);
    if (WinBase.INVALID_HANDLE_VALUE.equals(errors)) {
      throw JoblessProcess.lastError("CreateNamedPipe");
    }
    String line =
        "\"%s\" /d /v:off /s /c \"%s <NUL >NUL 2>%s\""
            .formatted(
                Programs.cmd(environment),
                command.stream().map(word -> '"' + word + '"').collect(joining(" ")),
                pipe);
    try {
      shell = new JoblessProcess(line, environment.directory(), variables).start();
    } catch (IOException e) {
      kernel.CloseHandle(errors);
      throw e;
    }
  }

  @Override
  public OptionalInt exitCode() {
    IntByReference code = new IntByReference();
    return kernel.GetExitCodeProcess(shell, code) && code.getValue() != WinBase.STILL_ACTIVE
        ? OptionalInt.of(code.getValue())
        : OptionalInt.empty();
  }

  @Override
  public String complaint() {
    byte[] text = new byte[MAX_COMPLAINT_BYTES];
    IntByReference length = new IntByReference();
    kernel.PeekNamedPipe(errors, text, text.length, length, null, null);
    return new String(text, 0, length.getValue(), UTF_8);
  }

  @Override
  public void close() {
    kernel.TerminateProcess(shell, 0);
    kernel.CloseHandle(shell);
    kernel.CloseHandle(errors);
  }
}
