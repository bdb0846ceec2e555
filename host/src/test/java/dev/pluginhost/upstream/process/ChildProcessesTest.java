package dev.pluginhost.upstream.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.Setting;
import dev.pluginhost.config.Settings;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class ChildProcessesTest {
  /**
   * Starts a grandchild that ignores TERM, prints its pid, and ignores the end of its own input.
   */
  private static final List<String> STUBBORN =
      List.of("sh", "-c", "trap '' TERM; sleep 600 & echo $!; wait");

  private static final Settings QUICK =
      Settings.DEFAULTS
          .with(Setting.TERM_AFTER, Duration.ZERO)
          .with(Setting.KILL_AFTER, Duration.ZERO);
  private static final ProcessId DEAD_HOST =
      new ProcessId(ProcessHandle.current().pid(), "an earlier process with this id");

  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = new FakeScheduler();

  @ParameterizedTest
  @EnumSource(names = {"LINUX", "MAC"})
  void aGrandchildEndsWithAParentThatWasKilledFromOutside(Environment.Os os) throws IOException {
    ChildProcess child = processes(os).start(STUBBORN, world.project, world.variables);
    long grandchild = pidPrintedBy(child);
    clock.advanceMillis(1_000);

    child.process().toHandle().destroyForcibly();
    Wait.get(child.process().onExit());
    child.end();

    assertThat(ProcessId.of(grandchild)).isEmpty();
    assertThat(TestFiles.under(ledgerFolder())).isEmpty();
  }

  @Test
  void withoutGroupsAHelperEndsThoughItsParentWentFirstAndTheWrapperStayed() throws IOException {
    String server = "sleep 600 & echo $!; read line";
    Settings patient = QUICK.with(Setting.TERM_AFTER, Duration.ofSeconds(1));
    ChildProcess child =
        processes(Environment.Os.MAC, patient)
            .start(
                List.of("sh", "-c", "sh -c \"$0\"; exec sleep 600", server),
                world.project,
                world.variables);
    long helper = pidPrintedBy(child);
    world.closeLater(() -> ProcessHandle.of(helper).ifPresent(ProcessHandle::destroy));

    child.end();

    assertThat(ProcessId.of(helper)).isEmpty();
  }

  @Test
  void orphansAreReapedButNotTheChildrenOfARunningHostOrStrangersWithTheirIds() throws IOException {
    ChildProcesses processes = processes(Environment.Os.LINUX);
    ChildProcess ofRunningHost = processes.start(STUBBORN, world.project, world.variables);
    ChildProcess orphan = processes.start(STUBBORN, world.project, world.variables);
    long orphansWorker = pidPrintedBy(orphan);
    ProcessLedger deadHosts = new ProcessLedger(world.environment().state(), DEAD_HOST);
    deadHosts.record(
        "orphan", new Family.Group(ProcessId.of(orphan.process().pid()).orElseThrow(), "orphan"));
    deadHosts.record(
        "reused",
        new Family.Group(new ProcessId(ofRunningHost.process().pid(), "earlier"), "reused"));

    processes(Environment.Os.LINUX);

    assertThat(ProcessId.of(orphansWorker)).isEmpty();
    assertThat(ofRunningHost.process().isAlive()).isTrue();
    assertThat(TestFiles.under(ledgerFolder())).hasSize(2);
  }

  @Test
  void aLeaderlessGroupIsOursOnlyIfItCarriesTheMark() throws IOException {
    ChildProcess child =
        processes(Environment.Os.LINUX)
            .start(
                List.of("sh", "-c", "sleep 600 & echo $PLUGIN_HOST_CHILD"),
                world.project,
                world.variables);
    String mark = child.process().inputReader(UTF_8).readLine();
    Wait.get(child.process().onExit());
    ProcessId leader = new ProcessId(child.process().pid(), "gone");

    assertThat(new Family.Group(leader, mark).isGenuine()).isTrue();
    assertThat(new Family.Group(leader, "another").isGenuine()).isFalse();
  }

  @Test
  void aMissingDirectoryOrAStoppingHostStartsNothing() {
    ChildProcesses processes = processes(Environment.Os.LINUX);
    assertThatThrownBy(() -> processes.start(STUBBORN, world.root.resolve("gone"), world.variables))
        .hasMessageContaining("working directory");

    processes.close();
    assertThatThrownBy(() -> processes.start(STUBBORN, world.project, world.variables))
        .hasMessageContaining("stopping");
  }

  private ChildProcesses processes(Environment.Os os) {
    return processes(os, QUICK);
  }

  private ChildProcesses processes(Environment.Os os, Settings settings) {
    return world.closeLater(
        new ChildProcesses(
            new Environment(world.variables, world.project, os),
            settings,
            clock,
            Runnable::run,
            new Lifecycle()));
  }

  private Path ledgerFolder() {
    return world.environment().state().resolve("processes");
  }

  private static long pidPrintedBy(ChildProcess child) throws IOException {
    return Long.parseLong(child.process().inputReader(UTF_8).readLine());
  }
}
