package dev.pluginhost.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Ports;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What an agent sees of a server that wants a login. */
class AuthorizedCallsTest {
  @RegisterExtension final World world = new World();
  private final ProtectedServer server = new ProtectedServer(world);
  private RunningHost host;

  @Test
  void theModelIsToldTheCommandAndTheLoginCountsAtOnce() {
    Agent agent = loggedIn();
    world.run("mcp", "logout", "a");

    assertThat(agent.failure("a_read")).contains("`plugin-host mcp auth a`", "did not run");
    host.awaitState("a", "needs_auth");
    assertThat(agent.toolNames()).contains("a_read");

    Visitor.logIn(world, "a");
    assertThat(agent.text("a_read")).isEqualTo("done");
  }

  @Test
  void racingCallsShareOneRefreshAndEachRunsOnce() {
    Agent agent = loggedIn();
    server.expireAccessTokens();

    List<CompletableFuture<JsonNode>> calls =
        IntStream.range(0, 20).mapToObj(i -> agent.call("a_read")).toList();

    assertThat(calls)
        .allSatisfy(call -> assertThat(Agent.textOf(Wait.get(call))).isEqualTo("done"));
    assertThat(server.refreshes()).hasSize(1);
    assertThat(server.toolRuns).hasValue(20);
    assertThat(host.status("a").path("restarts").asInt()).isZero();
  }

  @Test
  void aCallThatIsAnsweredWithA401IsNotRepeatedAndTheNextHasANewToken() {
    Agent agent = loggedIn();
    server.refusesUnderOwnId = true;
    server.expireAccessTokens();

    assertThat(Wait.get(agent.call("a_read")).at("/error/message").asText()).isEqualTo("expired");
    assertThat(server.toolRuns).hasValue(0);

    assertThat(agent.text("a_read")).isEqualTo("done");
    assertThat(server.refreshes()).hasSize(1);
  }

  @Test
  void anOutageOfTheAuthorizationServerCostsNoLogin() {
    Agent agent = loggedIn();
    server.auth.on("POST /token", call -> call.respond(503, ""));
    server.expireAccessTokens();

    assertThat(agent.failure("a_read")).contains("could not be renewed", "HTTP 503", "did not run");
    assertThat(host.status("a").path("status").asText()).isEqualTo("degraded");
    server.auth.on(
        "POST /token",
        call -> {
          throw new IOException("the connection drops");
        });
    assertThat(agent.failure("a_read")).contains("could not be renewed");

    server.auth.on("POST /token", server::issue);
    assertThat(agent.text("a_read")).isEqualTo("done");
  }

  @Test
  void aRefreshThatIsRefusedInOtherWordsAsksForALoginAndKeepsTheOldOne() {
    Agent agent = loggedIn();
    server.auth.on(
        "POST /token", call -> call.respond(400, Json.object().put("error", "invalid_request")));
    server.expireAccessTokens();

    assertThat(agent.failure("a_read")).contains("mcp auth a", "did not run");

    assertThat(host.status("a").path("status").asText()).isEqualTo("needs_auth");
    assertThat(
            TestFiles.unchecked(() -> host.get(Logins.class).login(URI.create(server.url())))
                .flatMap(Login::tokens))
        .isPresent();
  }

  @Test
  void aRevokedLoginIsNeedsAuthAndIsNotTriedAgain() {
    Agent agent = loggedIn();
    List<String> tokens = List.copyOf(server.tokens());
    server.revokeAll();

    assertThat(agent.failure("a_read")).contains("mcp auth a").doesNotContain(tokens);
    assertThat(agent.failure("a_read")).contains("mcp auth a");
    assertThat(server.refreshes()).hasSize(1);
  }

  @Test
  void aServerThatRefusesNewTokensTooCausesNoStormOfRefreshes() {
    Agent agent = loggedIn();
    server.refusesEveryToken = true;

    assertThat(agent.failure("a_read")).contains("bad token ***");
    assertThat(agent.failure("a_read")).doesNotContain(server.tokens());
    assertThat(server.refreshes()).hasSize(1);

    server.refusesEveryToken = false;
    assertThat(agent.text("a_read")).isEqualTo("done");
  }

  @Test
  void aMissingScopeFailsOneCallAndTheNextLoginAddsIt() {
    Agent agent = loggedIn();

    assertThat(agent.failure("a_write")).contains("lacks a scope", "mcp auth a", "did not run");
    assertThat(agent.text("a_read")).isEqualTo("done");
    Visitor.logIn(world, "a");

    assertThat(server.authorizations().get(1)).containsEntry("scope", "read write");
    assertThat(agent.text("a_write")).isEqualTo("done");
    assertThat(host.status("a").path("restarts").asInt()).isZero();
  }

  @Test
  void aServerThatIsInNoConfigFileIsFoundByItsName() {
    host = world.start();
    JsonNode body =
        Json.object().set("config", server.config("{'scope':'read more'}").at("/mcp/a"));
    host.send("PUT", "/api/experimental/mcp/added", body.toString());
    host.awaitState("added", "needs_auth");

    assertThat(Visitor.logIn(world, "added").exitCode()).isZero();

    assertThat(server.authorizations().get(0)).containsEntry("scope", "read more");
    host.awaitState("added", "connected");
  }

  @Test
  void theHostItselfCanLogInAndANewerLoginTakesThePortOfTheOlder() throws IOException {
    host = world.start();
    Map<String, String> settings = Map.of("callback_port", Integer.toString(Ports.reserve()));
    Endpoint.Remote remote =
        new Endpoint.Remote(
            URI.create(server.url()),
            Map.of(),
            world.project,
            "a",
            Optional.of(settings),
            Map.of());
    PendingLogin older = host.get(HostLogins.class).begin(remote);
    String stale = Visitor.open(Wait.get(older.address()).toString()).getHeaderField("Location");

    PendingLogin newer = host.get(HostLogins.class).begin(remote);
    String fresh = Visitor.open(Wait.get(newer.address()).toString()).getHeaderField("Location");

    assertThatThrownBy(() -> Wait.get(older.done())).hasMessageContaining("a newer login");
    assertThat(newer.paste(stale)).isFalse();
    assertThat(newer.paste(fresh)).isTrue();
    assertThat(Wait.get(newer.done())).containsExactly("read");
    assertThat(host.get(Logins.class).has(remote.url())).isTrue();
  }

  @Test
  void withOAuthOffTheLoginIsNotSent() {
    world.configure(server.config("{}"));
    Visitor.logIn(world, "a");
    world.configure(server.config("false"));

    assertThat(world.start().awaitState("a", "needs_auth").path("error").asText())
        .contains("bad token null", "\"headers\"");
  }

  private Agent loggedIn() {
    world.configure(server.config("{}"));
    assertThat(Visitor.logIn(world, "a").exitCode()).isZero();
    host = world.start();
    host.awaitState("a", "connected");
    return host.agent();
  }
}
