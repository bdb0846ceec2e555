package dev.pluginhost.cli.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CallCommandIT {
  @RegisterExtension final World world = new World();
  private final FakeServer server = world.remote("a").set("hold");

  @Test
  void endingTheCommandCancelsItsCallAtTheServer() throws IOException {
    world.configure(server);
    world.start();
    Process command = Jar.command(world, "call", "a_hold").start();
    world.closeLater(command::destroyForcibly);
    Wait.until(() -> server.events("tools/call").size() == 1);

    command.destroyForcibly();

    Wait.until(() -> server.events("notifications/cancelled").size() == 1);
  }

  @Test
  void aCallThatTheHostsDeathCutsOffIsMarked() {
    world.configure(server);
    RunningHost host = world.startJar();
    CompletableFuture<World.Ran> command =
        CompletableFuture.supplyAsync(() -> world.run("call", "a_hold", "--json"));
    Wait.until(() -> server.events("tools/call").size() == 1);

    host.process().destroyForcibly();

    World.Ran ran = Wait.get(command);
    assertThat(ran.exitCode()).isEqualTo(CommandException.FAILED);
    assertThat(ran.out()).contains("may have run");
    assertThat(Undelivered.in(new Reply.Result(ran.json()))).contains(Undelivered.MAY_HAVE_RUN);
  }
}
