package dev.pluginhost.serve.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.project.Projects;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TokenHolder;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReadinessTest {
  @RegisterExtension final World world = new World();

  @Test
  void aHostIsReadyFromItsFirstListUntilItBeginsToStop() {
    FakeServer server = world.remote("a").set("hold-start");
    ObjectNode config = World.configOf(server);
    config.putObject("pluginHost").put("firstListWait", 600_000);
    world.configure(config);
    RunningHost host = world.start();

    assertThat(readiness(host)).isEqualTo("503 starting");
    server.clear("hold-start");
    Wait.until(() -> readiness(host).equals("200 ready"));
    host.get(Projects.class).close();
    assertThat(readiness(host)).isEqualTo("503 stopping");
  }

  private static String readiness(RunningHost host) {
    HttpResponse<String> response = host.send("GET", "/health/ready", "", "Authorization", "none");
    return response.statusCode() + " " + TokenHolder.json(response).path("status").asText();
  }
}
