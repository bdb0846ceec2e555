package dev.pluginhost.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class OAuthIT {
  @RegisterExtension final World world = new World();

  @Test
  void twoHostProcessesShareOneRefreshAndOnlyItLoadsNimbus() throws Exception {
    ProtectedServer server = new ProtectedServer(world);
    world.configure(server.config("{}"));
    World.Ran login = Visitor.logInWithJar(world, "a");
    assertThat(login.exitCode()).as(login.out()).isZero();
    world.variables.put("JDK_JAVA_OPTIONS", "-Xlog:class+load");
    RunningHost other = world.startJar();
    List<Agent> agents = List.of(other.agent(), world.start().agent());
    agents.forEach(agent -> assertThat(agent.text("a_read")).isEqualTo("done"));
    assertThat(other.log()).contains("oauth.Authorizer").doesNotContain("com.nimbusds");

    // The refresh is held until both hosts have had their 401.
    int before = server.mcp.calls("POST /mcp").size();
    server.auth.on(
        "POST /token",
        call -> {
          Wait.until(() -> server.mcp.calls("POST /mcp").size() >= before + 10);
          server.issue(call);
        });
    server.expireAccessTokens();
    List<CompletableFuture<JsonNode>> calls =
        IntStream.range(0, 10).mapToObj(i -> agents.get(i % 2).call("a_read")).toList();

    assertThat(calls)
        .allSatisfy(call -> assertThat(Agent.textOf(Wait.get(call))).isEqualTo("done"));
    assertThat(server.refreshes()).hasSize(1);
    assertThat(other.log()).doesNotContain(server.tokens());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aRenewedLoginThatCannotBeWrittenStillCounts() {
    ProtectedServer server = new ProtectedServer(world);
    world.configure(server.config("{}"));
    Visitor.logIn(world, "a");
    RunningHost host = world.startJar();
    Agent agent = host.agent();
    assertThat(agent.text("a_read")).isEqualTo("done");
    List<Path> files = TestFiles.under(world.environment().data());
    List<String> stored = files.stream().map(TestFiles::read).toList();
    // To the host, this is a full disk.
    ProcessBuilder noRoom =
        new ProcessBuilder("prlimit", "--fsize=0", "--pid=" + host.process().pid());
    assertThat(Jar.run(world, noRoom).exitCode()).isZero();

    // The second renewal needs the refresh token of the first.
    for (int renewals = 1; renewals <= 2; renewals++) {
      server.expireAccessTokens();
      Wait.untilAsserted(() -> assertThat(agent.text("a_read")).isEqualTo("done"));
      assertThat(server.refreshes()).hasSize(renewals);
    }
    assertThat(files).map(TestFiles::read).isEqualTo(stored);
  }
}
