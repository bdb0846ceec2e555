package dev.pluginhost.serve.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsTest {
  @RegisterExtension final World world = new World();
  private RunningHost host;

  @Test
  void countsCallsByOutcomeFromBeforeTheFirstScrape() {
    ObjectNode config = World.configOf(world.remote("a"));
    config.putObject("permission").put("a_pid", "deny");
    world.configure(config);
    host = world.start();
    host.awaitState("a", "connected");
    Agent agent = host.agent();
    agent.text("a_echo", "text", "one");
    agent.text("a_echo", "text", "two");
    agent.failure("a_pid");
    agent.failure("a_raw", "result", Map.of("isError", true, "content", List.of()));

    Wait.until(() -> value("call_duration_seconds_count", "owner=\"a\"") == 4);
    assertThat(value("calls_total", "owner=\"a\"", "outcome=\"success\"")).isEqualTo(2);
    assertThat(value("calls_total", "owner=\"a\"", "outcome=\"blocked\"")).isOne();
    assertThat(value("calls_total", "owner=\"a\"", "outcome=\"error\"")).isOne();
    assertThat(value("calls_total", "owner=\"a\"", "outcome=\"unknown\"")).isZero();
    assertThat(value("call_duration_seconds_bucket", "owner=\"a\"", "le=\"+Inf\"")).isEqualTo(4);
    assertThat(value("hook_duration_seconds_count", "owner=\"a\"")).isEqualTo(4);
    assertThat(value("server_tools")).isEqualTo(host.status("a").path("tools").asInt());
    assertThat(scrape()).contains("jvm_memory_used_bytes", "pluginhost_build_info");
  }

  @Test
  void followsAnOutageAndForgetsARemovedServer() {
    FakeServer server = world.local("odd \"name\" é");
    world.configure(server);
    host = world.start();
    Wait.until(() -> value("server_state", "state=\"connected\"") == 1);

    server.goDown();
    Wait.until(() -> value("server_state", "state=\"degraded\"") == 1);
    assertThat(value("server_state", "state=\"connected\"")).isZero();
    assertThat(host.send("GET", "/health/ready", "").statusCode()).isEqualTo(200);
    server.comeUp();

    Wait.until(() -> value("server_recovery_seconds_count") == 1);
    assertThat(value("server_recovery_seconds_sum")).isPositive();
    assertThat(value("server_reconnects_total", "server=\"odd \\\"name\\\" é\"")).isOne();

    world.configure(Json.object());
    Wait.untilAsserted(() -> assertThat(scrape()).doesNotContain("odd "));
  }

  @Test
  void twoScopesInOneDirectoryHaveLabelsOfTheirOwn() {
    world.configure(world.remote("a"));
    host = world.start();
    TestFiles.folder(world.root.resolve("other"));
    host.api("/api/mcp?directory=../other");
    host.api("/api/mcp?directory=../other&ambient=true");

    for (String scope : List.of("project", "untrusted")) {
      Wait.until(
          () -> value("server_state", "other\"", "scope=\"" + scope + "\"", "\"connected\"") == 1);
    }
  }

  /** The value of the first series of this name that has all these labels, or -1. */
  private double value(String name, String... labels) {
    return scrape()
        .lines()
        .filter(line -> line.startsWith("pluginhost_" + name + "{"))
        .filter(line -> Arrays.stream(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .findFirst()
        .orElse(-1);
  }

  private String scrape() {
    HttpResponse<String> response = host.send("GET", "/metrics", "");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }
}
