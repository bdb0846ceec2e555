package dev.pluginhost.plugin.js.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Settings;
import dev.pluginhost.plugin.js.protocol.Frame;
import dev.pluginhost.plugin.js.protocol.Frame.Kind;
import dev.pluginhost.plugin.js.protocol.RealmSpec;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.process.ChildProcess;
import dev.pluginhost.upstream.process.ChildProcesses;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** With {@code cat} as the worker, which says whatever it is told. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no cat")
class WorkerTest {
  private static final RealmSpec SPEC =
      new RealmSpec("plugin", Path.of(""), Map.of(), Duration.ZERO, Set.of());

  @RegisterExtension final World world = new World();
  private final Placement placement = new Placement(new FakeScheduler());

  private static final class Tenant implements RealmListener {
    final CompletableFuture<String> end = new CompletableFuture<>();
    volatile boolean working;

    @Override
    public void onFrame(Frame frame) {}

    @Override
    public void onEnd(String reason, boolean blameless) {
      end.complete(reason);
    }

    @Override
    public boolean isWorking() {
      return working;
    }
  }

  private Worker start(String... command) throws IOException {
    Executor threads = task -> new Thread(task).start();
    ChildProcesses children =
        world.closeLater(
            new ChildProcesses(
                world.environment(),
                Settings.DEFAULTS,
                new FakeScheduler(),
                threads,
                new Lifecycle()));
    ChildProcess child = children.start(List.of(command), world.root, world.variables);
    Worker worker =
        new Worker(
            child, new PipeWire(child.process()), threads, placement, Placement.Group.COMMON);
    worker.listen();
    return worker;
  }

  @Test
  void aStuckThreadGetsTheWorkerReplacedOnceTheOtherCallsAreDone() throws Exception {
    Worker worker = start("cat");
    Tenant innocent = new Tenant();
    innocent.working = true;
    assertThat(worker.open("innocent", SPEC, innocent)).isPresent();
    RealmLink culprit = worker.open("culprit", SPEC, new Tenant()).orElseThrow();
    culprit.send(Kind.ENDED, Json.object());
    culprit.send(Kind.STUCK, Json.object());
    Wait.until(() -> worker.open("late", SPEC, new Tenant()).isEmpty());

    assertThat(worker.check()).isTrue();
    assertThat(innocent.end).isNotDone();
    innocent.working = false;
    worker.check();
    assertThat(Wait.get(innocent.end)).contains("replaced");
    assertThat(placement.groupOf("culprit").solitary()).isTrue();
    assertThat(placement.groupOf("innocent")).isEqualTo(Placement.Group.COMMON);
  }

  @Test
  void aSilentWorkerIsEndedAndOnlyPluginsAtWorkAreSuspected() throws Exception {
    Worker worker = start("sleep", "600");
    Tenant busy = new Tenant();
    Tenant idle = new Tenant();
    busy.working = true;
    assertThat(worker.open("busy", SPEC, busy)).isPresent();
    assertThat(worker.open("idle", SPEC, idle)).isPresent();
    for (int second = 0; second < 200; second++) {
      worker.check();
    }
    assertThat(List.of(Wait.get(busy.end), Wait.get(idle.end)))
        .containsOnly("its worker had stopped answering");
    assertThat(placement.groupOf("busy").solitary()).isTrue();
    assertThat(placement.groupOf("idle")).isEqualTo(Placement.Group.COMMON);
  }

  @Test
  void aWorkerWithoutPluginsEnds() throws Exception {
    Worker worker = start("cat");
    for (int second = 0; second < 5; second++) {
      worker.check();
    }
    assertThat(worker.open("late", SPEC, new Tenant())).isEmpty();
  }

  @Test
  void aMessageThatCannotBeReadEndsOnlyItsRealm() throws Exception {
    Worker worker = start("cat");
    Tenant garbled = new Tenant();
    assertThat(worker.open("garbled", SPEC, garbled)).isPresent();
    worker.send(new Frame(Kind.ENDED, 1, "{"));
    assertThat(Wait.get(garbled.end)).contains("cannot read");
    assertThat(worker.open("next", SPEC, new Tenant())).isPresent();
  }
}
