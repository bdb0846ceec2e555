package dev.pluginhost.serve.access;

import static dev.pluginhost.testing.TokenHolder.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.serve.http.HttpRoute;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.RouteTable;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.TokenHolder;
import dev.pluginhost.testing.World;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LimitedTokenTest {
  private static final List<String> OPEN =
      List.of(
          "GET /health",
          "HEAD /health",
          "GET /health/ready",
          "HEAD /health/ready",
          "GET /dashboard",
          "GET /dashboard/{file}");

  @RegisterExtension final World world = new World();
  private final FakeServer a = world.remote("a");
  private final FakeServer b = world.remote("b");
  private final RouteTable routes = new RouteTable();
  private RunningHost host;

  @BeforeEach
  void start() {
    world.configure(a, b);
    host = world.start(routes);
    host.awaitState("a", "connected");
    host.awaitState("b", "connected");
  }

  @Test
  void itIsRefusedOnEveryRouteButThoseOfAgents() {
    String token = create("alice", "--tools", "*");

    assertThat(routes.routes()).extracting(HttpRoute::path).contains("/api/stop", "/metrics");
    assertThat(routes.admitting(host, token))
        .filteredOn(route -> !OPEN.contains(route))
        .contains("POST /mcp", "POST /mcp/{server}")
        .allMatch(route -> route.matches("(GET|POST|DELETE) /mcp(/\\{server})?"));
    assertThat(routes.admitting(host, "wrong")).containsExactlyInAnyOrderElementsOf(OPEN);
  }

  @Test
  void aMetricsTokenReadsMetricsAndNothingElse() {
    assertThat(routes.admitting(host, create("prometheus", "--metrics")))
        .filteredOn(route -> !OPEN.contains(route))
        .containsExactly("GET /metrics");
  }

  @Test
  void itSeesAndCallsOnlyItsOwnTools() {
    String token = create("alice", "--tools", "a_ech?,b_pid");
    TokenHolder all = at("/mcp", token).connect();
    TokenHolder onlyB = at("/mcp/b", token).connect();

    assertThat(all.toolNames()).containsExactly("a_echo", "b_pid");
    assertThat(onlyB.toolNames()).containsExactly("pid");
    assertThat(Agent.textOf(json(all.call("a_echo", "allowed")))).isEqualTo("allowed");
    assertThat(all.call("b_echo", "refused").body()).contains("Unknown tool");
    assertThat(onlyB.call("echo", "refused").body()).contains("Unknown tool");
    assertThat(all.call("host_status", "").body()).contains("Unknown tool");
    assertThat(b.runsOf("refused")).isZero();
  }

  @Test
  void itCannotNameAnotherProjectOrAScope() {
    Path other = TestFiles.folder(world.root.resolve("other"));
    String token = create("alice", "--tools", "*");

    for (String query :
        List.of(
            "directory=" + encode(other),
            "location%5Bdirectory%5D=" + encode(other),
            "ambient=true&directory=" + encode(other),
            "directory=../other",
            "directory=" + encode(other.resolve("absent")),
            "scope=any")) {
      assertThat(at("/mcp?" + query, token).initialize().statusCode()).as(query).isEqualTo(403);
    }
    assertThat(at("/mcp?directory=" + encode(world.project), token).connect().toolNames())
        .contains("a_echo");
    assertThat(host.api("/api/project").path("data")).hasSize(1);
  }

  @Test
  void itGetsItsOwnProjectWithThatProjectsRules() {
    Path other = TestFiles.folder(world.root.resolve("other"));
    ObjectNode config = World.configOf(world.remote("c"));
    config.putObject("permission").put("c_pid", "deny");
    TestFiles.write(other.resolve("opencode.json"), config.toString());
    String token = create("bob", "--tools", "c_*", "--directory", other.toString());

    for (String path : List.of("/mcp", "/mcp?ambient=true&directory=" + encode(other))) {
      assertThat(at(path, token).connect().toolNames()).contains("c_echo").doesNotContain("c_pid");
    }
    assertThat(at("/mcp?directory=" + encode(world.project), token).initialize().statusCode())
        .isEqualTo(403);
  }

  @Test
  void aSessionBelongsToTheTokenThatOpenedIt() {
    List<String> tokens =
        List.of(World.TOKEN, create("alice", "--tools", "*"), create("bob", "--tools", "*"));

    for (String own : tokens) {
      TokenHolder owner = at("/mcp", own).connect();
      for (String foreign : tokens.stream().filter(token -> !token.equals(own)).toList()) {
        TokenHolder other = at("/mcp", foreign);
        other.session = owner.session;
        assertThat(other.call("a_echo", "foreign").statusCode()).isEqualTo(404);
        assertThat(other.send("GET", "").statusCode()).isEqualTo(404);
        assertThat(other.send("DELETE", "").statusCode()).isEqualTo(404);
      }
      assertThat(owner.toolNames()).contains("a_echo");
    }
  }

  @Test
  void aRevocationHoldsAtOnceAndANamesakeInheritsNothing() {
    TokenHolder old = at("/mcp", create("alice", "--tools", "*")).connect();

    assertThat(world.run("token", "revoke", "alice").exitCode()).isZero();
    assertThat(old.call("a_echo", "late").statusCode()).isEqualTo(401);

    TokenHolder namesake = at("/mcp", create("alice", "--tools", "*"));
    namesake.session = old.session;
    assertThat(old.call("a_echo", "late").statusCode()).isEqualTo(401);
    assertThat(namesake.call("a_echo", "late").statusCode()).isEqualTo(404);
  }

  private String create(String... arguments) {
    World.Ran ran =
        world.run(
            Stream.concat(Stream.of("token", "create"), Stream.of(arguments))
                .toArray(String[]::new));
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    return ran.out().strip();
  }

  private TokenHolder at(String path, String token) {
    return new TokenHolder(host.url() + path, token);
  }

  private static String encode(Path directory) {
    return HostClient.segment(directory.toString());
  }
}
