package dev.pluginhost.upstream.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.plugin.jar.PluginJars;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.NotUnderWine;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;

/** The host's own recovery tests, on a transport that comes from a plugin's jar. */
@NotUnderWine("Unix sockets")
class UnixRecoveryTest extends RecoveryContract {
  private Path jar;

  @Override
  protected FakeServer newServer(String name) throws IOException {
    jar = world.configFolder.resolve("plugins/unix.jar");
    install();
    UnixFakeServer daemon = world.closeLater(new UnixFakeServer(world.root, name));
    daemon.comeUp();
    return daemon;
  }

  @Test
  void aDaemonMayCloseIdleConnectionsAgainAndAgain() {
    for (int round = 1; round <= 3; round++) {
      int restarts = round;
      ((UnixFakeServer) server).closeConnections();
      Wait.until(
          () -> {
            JsonNode status = host.status("a");
            return status.path("status").asText().equals("degraded")
                || status.path("restarts").asInt() == restarts;
          });

      assertThat(agent.text("a_echo", "text", "back", "tag", "round" + round)).isEqualTo("back");
      assertThat(server.runsOf("round" + round)).isOne();
    }
    assertThat(agent.listChanges()).isZero();
  }

  @Test
  void anEntryFailsWithoutItsTransportAndStartsWhenTheJarArrives() throws IOException {
    ObjectNode config = World.configOf(server);
    config.putObject("pluginHost").put("reloadDelayIfEmpty", 0);
    world.configure(config);
    Files.delete(jar);

    assertThat(host.awaitState("a", "failed").path("error").asText())
        .contains("\"unix\"", "http, https");
    install();

    host.awaitState("a", "connected");
    assertThat(agent.text("a_echo", "text", "back")).isEqualTo("back");
  }

  @Test
  void replacingTheJarReconnectsAndKeepsTheList() throws IOException {
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));

    Wait.until(() -> server.events("notifications/initialized").size() > 1);

    assertThat(agent.text("a_echo", "text", "back")).isEqualTo("back");
    assertThat(agent.listChanges()).isZero();
  }

  private void install() throws IOException {
    TestFiles.write(jar, Files.readAllBytes(PluginJars.sample("unix-socket-transport")));
  }
}
