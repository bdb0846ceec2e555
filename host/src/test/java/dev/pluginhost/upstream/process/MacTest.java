package dev.pluginhost.upstream.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is done for macOS, on any system with a POSIX shell: no /proc, no setsid, a bare PATH. */
@DisabledOnOs(OS.WINDOWS)
class MacTest {
  private static final String DOCK_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";

  @RegisterExtension final World world = new World();

  @Test
  void withoutProcAProcessIsKnownByTheJdksStartTime() throws IOException {
    Process sleeper = new ProcessBuilder("sleep", "600").start();
    ProcessId id = ProcessTable.JDK.find(sleeper.pid()).orElseThrow();
    assertThat(ProcessTable.JDK.find(sleeper.pid())).contains(id);

    ProcessTable.JDK.signal(sleeper.pid(), false);

    Wait.get(sleeper.onExit());
    assertThat(ProcessTable.JDK.find(sleeper.pid())).isEmpty();
  }

  @Test
  void withoutSetsidADaemonStillLeadsAGroupAndOutlivesItsShell() throws IOException {
    Path report = world.project.resolve("report");
    String script = "kill -s 0 -- -$$ && echo $$ > draft && mv draft report && exec sleep 600";
    try (Daemon daemon =
        Daemon.start(List.of("sh", "-c", script), mac(Map.of()), world.variables)) {
      Wait.until(() -> Files.exists(report) || daemon.exitCode().isPresent());
      assertThat(daemon.exitCode()).isEmpty();
    }
    ProcessHandle sleeper =
        ProcessHandle.of(Long.parseLong(TestFiles.read(report).strip())).orElseThrow();
    world.closeLater(sleeper::destroy);

    Wait.until(() -> ProcessHandle.current().descendants().noneMatch(sleeper::equals));
    assertThat(sleeper.isAlive()).isTrue();
  }

  @Test
  void aHostFromTheDockFindsWhatATerminalWould() {
    Path npx = script("homebrew/bin/npx", "");
    Path shell =
        script(
            "shell",
            "printf 'Last login: today'; PATH='%s':$PATH; eval \"$4\"".formatted(npx.getParent()));
    Environment dock = mac(Map.of("PATH", DOCK_PATH, "SHELL", shell.toString()));

    assertThat(Programs.find("npx", LoginPath.complete(dock))).contains(npx);
    for (Environment chosen :
        List.of(dock.with(Map.of("TERM", "xterm")), dock.with(Map.of("PATH", "/opt/mine:/bin")))) {
      assertThat(LoginPath.complete(chosen)).isEqualTo(chosen);
    }
  }

  @Test
  void tcshIsALoginShellOnlyWithNoOtherFlag() {
    Path shell = script("tcsh", "[ \"$*\" = -l ] && PATH=/opt/login:$PATH exec /bin/sh");
    Environment dock = mac(Map.of("PATH", DOCK_PATH, "SHELL", shell.toString()));

    assertThat(LoginPath.complete(dock).get("PATH")).contains("/opt/login:" + DOCK_PATH);
  }

  @Test
  void aLoginShellThatFailsLeavesThePathAsItWas() {
    for (Path shell : List.of(script("broken", "exit 1"), world.root.resolve("missing"))) {
      Environment dock = mac(Map.of("PATH", DOCK_PATH, "SHELL", shell.toString()));
      assertThat(LoginPath.complete(dock)).isEqualTo(dock);
    }
  }

  private Environment mac(Map<String, String> variables) {
    return new Environment(variables, world.project, Environment.Os.MAC);
  }

  private Path script(String name, String body) {
    Path file = TestFiles.write(world.root.resolve(name), "#!/bin/sh\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }
}
