package dev.pluginhost.upstream.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.platform.win32.Kernel32;
import com.sun.jna.platform.win32.WinNT;
import com.sun.jna.platform.win32.WinNT.HANDLE;
import com.sun.jna.win32.StdCallLibrary;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.OnDemandHosts;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** This JVM is an agent that keeps {@code attach} in a job object. */
@EnabledOnOs(OS.WINDOWS)
class JobObjectIT {
  private static final int EXTENDED_LIMITS = 9;
  private static final int BREAKAWAY_OK = 0x800;
  private static final int KILL_ON_JOB_CLOSE = 0x2000;

  interface Jobs extends StdCallLibrary {
    HANDLE CreateJobObjectW(Pointer attributes, Pointer name);

    boolean SetInformationJobObject(HANDLE job, int kind, Pointer information, int size);

    boolean AssignProcessToJobObject(HANDLE job, HANDLE process);
  }

  @RegisterExtension final World world = new World();
  private final OnDemandHosts hosts = OnDemandHosts.of(world);
  private final Jobs jobs = Native.load("kernel32", Jobs.class);

  @ParameterizedTest
  @ValueSource(ints = {KILL_ON_JOB_CLOSE, KILL_ON_JOB_CLOSE | BREAKAWAY_OK})
  void theHostOutlivesTheJob(int limits) throws IOException {
    Process attach = Jar.command(world, "attach").start();
    HANDLE job = confine(attach, limits);
    attach.outputWriter(UTF_8).append("{\"id\": 1, \"method\": \"initialize\"}\n").flush();
    assertThat(attach.inputReader(UTF_8).readLine()).isNotNull();
    ProcessId host = hosts.only();

    Kernel32.INSTANCE.CloseHandle(job);

    Wait.get(attach.onExit());
    assertThat(world.run("mcp", "list", "--directory", ".").exitCode()).isZero();
    assertThat(hosts.only()).isEqualTo(host);
  }

  private HANDLE confine(Process process, int limits) {
    HANDLE job = jobs.CreateJobObjectW(null, null);
    try (Memory information = new Memory(144)) {
      information.clear();
      information.setInt(16, limits);
      assertThat(jobs.SetInformationJobObject(job, EXTENDED_LIMITS, information, 144)).isTrue();
    }
    HANDLE member =
        Kernel32.INSTANCE.OpenProcess(WinNT.PROCESS_ALL_ACCESS, false, (int) process.pid());
    assertThat(jobs.AssignProcessToJobObject(job, member)).isTrue();
    Kernel32.INSTANCE.CloseHandle(member);
    return job;
  }
}
