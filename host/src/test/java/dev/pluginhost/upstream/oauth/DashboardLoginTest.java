package dev.pluginhost.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.BrowserScript;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.World;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("needs-node")
class DashboardLoginTest {
  @RegisterExtension final World world = new World();

  @Test
  void theButtonLeadsThroughALoginAndTheServerConnects() {
    ProtectedServer server = new ProtectedServer(world);
    world.configure(server.config("{}"));
    RunningHost host = world.start();

    BrowserScript.run(world, "login.mjs");

    assertThat(server.tokens()).isNotEmpty();
    assertThat(host.status("a").path("status").asText()).isEqualTo("connected");
  }
}
