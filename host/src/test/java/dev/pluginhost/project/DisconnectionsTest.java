package dev.pluginhost.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.testing.RemoteFakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DisconnectionsTest {
  @RegisterExtension final World world = new World();

  private final Path state = world.environment().state();

  @Test
  void aServerStaysDisconnectedInItsProjectUntilItIsConnectedOrSwitchedInTheConfig() {
    RemoteFakeServer a = world.remote("a");
    ObjectNode config = World.configOf(a, world.remote("b"));
    world.configure(config);
    RunningHost first = world.start();
    first.awaitState("a", "connected");
    first.command("a", "disconnect");
    first.command("b", "disconnect");
    first.close();
    int handshakes = a.events("initialize").size();

    RunningHost second = world.start();
    assertThat(second.awaitState("a", "disabled").path("error").asText())
        .contains("the user disconnected it", "mcp connect");
    assertThat(a.events("initialize")).hasSize(handshakes);
    assertThat(new Disconnections(state, ScopeKind.PROJECT, world.home).recall("a")).isFalse();
    second.command("a", "connect");
    config.withObject("/mcp/b").put("enabled", false);
    world.configure(config);
    Wait.until(() -> !second.status("b").has("error"));
    second.close();

    config.withObject("/mcp/b").put("enabled", true);
    world.configure(config);
    RunningHost third = world.start();
    third.awaitState("a", "connected");
    third.awaitState("b", "connected");
  }

  @Test
  void whatCannotBeKeptSaysWhy() {
    Disconnections ofBridge = new Disconnections(state, ScopeKind.BRIDGE, world.project);
    Disconnections ofProject = new Disconnections(state, ScopeKind.PROJECT, world.project);
    TestFiles.write(state.resolve("disconnected"), "A file is in the folder's way.");

    ofBridge.keep("a", false);
    ofProject.keep("a", false);
    ofProject.keep("added", true);

    assertThat(ofBridge.whyNotKept("a").orElseThrow()).contains("OpenCode");
    assertThat(ofProject.whyNotKept("a").orElseThrow()).contains("cannot write");
    assertThat(ofProject.whyNotKept("added").orElseThrow()).contains("admin API");
  }

  @Test
  void aDamagedRecordSwitchesNothingOff() {
    new Disconnections(state, ScopeKind.PROJECT, world.project).keep("a", false);
    Disconnections next = new Disconnections(state, ScopeKind.PROJECT, world.project);
    assertThat(next.recall("a")).isTrue();

    TestFiles.under(state.resolve("disconnected")).forEach(file -> TestFiles.write(file, "{"));

    assertThat(next.recall("a")).isFalse();
  }
}
