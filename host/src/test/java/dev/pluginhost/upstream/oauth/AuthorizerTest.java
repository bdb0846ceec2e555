package dev.pluginhost.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.testing.FakeScheduler;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.network.WebClients;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorizerTest {
  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = new FakeScheduler();

  @Test
  void aTokenIsRenewedJustBeforeItExpiresAndAnUnrotatedRefreshTokenStays() {
    ProtectedServer server = new ProtectedServer(world);
    world.configure(server.config("{}"));
    Visitor.logIn(world, "a");
    server.tokenResponse = response -> response.put("expires_in", "3600").putNull("refresh_token");
    Lifecycle lifecycle = world.closeLater(new Lifecycle());
    WebClients web = new WebClients(lifecycle);
    Authorizer authorizer =
        new Authorizer(
            new Logins(world.environment()), web, clock, Runnable::run, new Secrets(), lifecycle);
    Endpoint.Remote remote = remote("a", server.url());
    Optional<String> first = Wait.get(authorizer.replace(remote, authorizer.storedToken(remote)));

    clock.advance(Duration.ofSeconds(3569));
    assertThat(Wait.get(authorizer.token(remote))).isEqualTo(first);
    clock.advance(Duration.ofSeconds(1));
    assertThat(Wait.get(authorizer.token(remote))).isPresent().isNotEqualTo(first);
    assertThat(server.refreshes()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "my-server | my-server",
        "my server | \"my server\"",
        "a; rm $HOME | SERVER",
        "-x | SERVER"
      })
  void theCommandIsSafeToRun(String name, String word) {
    assertThat(Authorizer.command("auth", remote(name, "https://a.example")))
        .isEqualTo("`plugin-host mcp auth " + word + "`");
  }

  @Test
  void onlyTheBearerChallengeCounts() {
    HttpFields headers =
        HttpFields.build()
            .add("WWW-Authenticate", "Negotiate abc==, Basic realm=\"Bearer scope=no\", scope=no")
            .add(
                "WWW-Authenticate",
                "bearer realm=\"a \\\"b\\\", c\",Scope = \"x y\", resource_metadata=https://a/b?c=d,"
                    + " error=insufficient_scope, DPoP error=other");

    assertThat(Challenge.in(headers))
        .isEqualTo(new Challenge(Optional.of("https://a/b?c=d"), List.of("x", "y"), true));
  }

  @ParameterizedTest
  @CsvSource({
    "WINDOWS, , rundll32",
    "MAC, , open",
    "LINUX, DISPLAY, xdg-open",
    "LINUX, BROWSER, chosen",
    "LINUX, , "
  })
  void theBrowserGetsTheAddressAsOneArgument(Environment.Os os, String variable, String program) {
    Map<String, String> variables = variable == null ? Map.of() : Map.of(variable, "chosen");
    URI url = URI.create("https://a.example/?a=1&b=$(x)");

    Optional<List<String>> command =
        Browser.command(new Environment(variables, world.project, os), url);

    assertThat(command.map(words -> words.get(0))).isEqualTo(Optional.ofNullable(program));
    command.ifPresent(words -> assertThat(words).endsWith(url.toString()));
  }

  private Endpoint.Remote remote(String name, String url) {
    return new Endpoint.Remote(
        URI.create(url), Map.of(), world.project, name, Optional.of(Map.of()), Map.of());
  }
}
