package dev.pluginhost.plugin.js.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.config.Settings;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.process.ChildProcesses;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClassArchiveIT {
  @RegisterExtension final World world = new World();

  @Test
  void isMadeAfterTheHostHasSettledAndThenUsed() {
    FakeScheduler clock = new FakeScheduler();
    Executor threads = task -> new Thread(task).start();
    Environment environment = world.environment();
    ChildProcesses children =
        world.closeLater(
            new ChildProcesses(environment, Settings.DEFAULTS, clock, threads, new Lifecycle()));
    List<File> jar =
        List.of(new File(System.getProperty("project.root"), "host/target/plugin-host.jar"));
    ClassArchive archive =
        new ClassArchive(
            new WorkerCommand(environment, children, jar), environment, clock, threads);

    assertThat(archive.options()).isEmpty();
    clock.advance(Duration.ofMinutes(1));
    Wait.until(() -> !archive.options().isEmpty());
    assertThat(environment.cache().resolve("worker-classes")).isDirectoryContaining("glob:**.jsa");
  }
}
