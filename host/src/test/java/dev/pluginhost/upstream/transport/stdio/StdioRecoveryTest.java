package dev.pluginhost.upstream.transport.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.NotUnderWine;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.transport.RecoveryContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class StdioRecoveryTest extends RecoveryContract {
  private LocalFakeServer local;

  @Override
  protected FakeServer newServer(String name) {
    local = world.local(name);
    return local;
  }

  @Test
  void aFailureCarriesTheExitCodeAndTheLastWords() {
    takeDown();

    assertThat(agent.failure("a_echo"))
        .contains("exited with code 3", "fatal: DATABASE_URL is not set");
    assertThat(host.status("a").path("exitCode").asInt()).isEqualTo(3);
    assertThat(host.api("/api/experimental/mcp/a/logs").path("data").toString())
        .contains("DATABASE_URL");
  }

  @Test
  @NotUnderWine("The end of a pipe that a living child has closed")
  void aServerThatClosesItsOutputButLivesOnIsReplacedAndEnded() {
    server.set("stubborn");
    long first = Long.parseLong(agent.text("a_pid"));

    assertThat(agent.failure("a_close_stdout")).contains("closed its standard output");
    Wait.until(() -> !LocalFakeServer.isAlive(first));
    server.clear("stubborn");
    assertThat(Long.parseLong(agent.text("a_pid"))).isNotEqualTo(first);
  }

  @Test
  void noiseFloodsErrorsAndLargeMessagesAreNoReasonToRestart() {
    server.set("noise");

    assertThat(agent.text("a_flood")).isEqualTo("ran flood");
    assertThat(Wait.get(agent.call("a_rpc_error")).at("/error/message").asText())
        .isEqualTo("no such invoice");
    assertThat(agent.text("a_big", "chars", 9_000_000).equals("é".repeat(9_000_000))).isTrue();
    assertThat(agent.text("a_echo", "text", "y".repeat(300_000))).hasSize(300_000);
    assertThat(server.events("start")).hasSize(1);
    assertThat(host.api("/api/experimental/mcp/a/logs").path("data").size()).isBetween(1, 200);
  }

  @Test
  void anAnswerPastTheSizeLimitFailsItsOwnCallOnly() {
    assertThat(
            Wait.get(agent.call("a_big", "chars", Json.MAX_MESSAGE_BYTES / 2))
                .at("/error/message")
                .asText())
        .contains("limit of 128 MB");

    assertThat(agent.text("a_echo", "text", "still here")).isEqualTo("still here");
    assertThat(server.events("start")).hasSize(1);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFrozenServerIsReplacedAndEnded() throws Exception {
    ObjectNode config = World.configOf(server);
    config
        .withObject("/mcp/a")
        .set("pluginHost", TestFiles.json("{'healthInterval': 100, 'healthTimeout': 3000}"));
    world.configure(config);
    Wait.until(() -> !server.events("ping").isEmpty());
    String frozen = agent.text("a_pid");

    assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + frozen).start().waitFor()).isZero();

    Wait.until(() -> host.status("a").path("lastError").asText().contains("health check"));
    assertThat(agent.text("a_pid")).isNotEqualTo(frozen);
    Wait.until(() -> !LocalFakeServer.isAlive(Long.parseLong(frozen)));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void killingTheLeaderEndsItsGroupButSparesADaemon() {
    server.set("worker");
    host.command("a", "restart");
    long worker = Long.parseLong(server.events("worker").get(0));
    long daemon = Long.parseLong(server.events("daemon").get(0));

    server.clear("worker");
    local.kill();

    Wait.until(() -> !LocalFakeServer.isAlive(worker));
    assertThat(LocalFakeServer.isAlive(daemon)).isTrue();
  }
}
