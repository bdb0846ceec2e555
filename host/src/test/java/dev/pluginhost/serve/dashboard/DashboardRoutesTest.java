package dev.pluginhost.serve.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.RouteTable;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TokenHolder;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DashboardRoutesTest {
  @RegisterExtension final World world = new World();

  @Test
  void theLinkHoldsNoTokenAndBuysAPassForTheDashboardAlone() {
    RouteTable routes = new RouteTable();
    RunningHost host = world.start(routes);
    String link = world.run("dashboard", "--no-browser").out().lines().toList().get(1);
    String code = URI.create(link).getFragment().replace("code=", "");
    HttpResponse<String> signIn =
        host.send("POST", "/dashboard/sign-in", "", "Dashboard-Code", code);

    assertThat(link).startsWith(host.url() + "/dashboard#").doesNotContain(World.TOKEN);
    assertThat(routes.admitting(host, TokenHolder.json(signIn).path("pass").asText()))
        .contains("GET /api/dashboard/events")
        .allMatch(
            route -> route.matches("\\w+ /(health|dashboard|api/dashboard/(events|scopes/)).*"));
  }

  @Test
  void onlyThePagesOwnFilesAreServedAndUnderAStrictPolicy() {
    RunningHost host = world.start();

    assertThat(host.send("GET", "/dashboard", "").headers().firstValue("Content-Security-Policy"))
        .get(InstanceOfAssertFactories.STRING)
        .contains("default-src 'none'", "script-src 'self';", "trusted-types 'none'")
        .doesNotContain("unsafe");
    for (String file : List.of("Passes.class", "absent.js", "..%2Fdemo%2Fregister-server.js")) {
      assertThat(host.send("GET", "/dashboard/" + file, "").statusCode()).as(file).isIn(400, 404);
    }
  }

  @Test
  void aPageOfTheFirstReleaseCanStillCallATool() {
    world.configure(world.remote("a"));
    RunningHost host = world.start();
    host.awaitState("a", "connected");
    String scope = Scope.idOf(host.get(Activity.class).scopes().get(0));

    HttpResponse<String> answer =
        host.send("POST", "/api/dashboard/scopes/" + scope + "/tools/a_echo", "{\"text\":\"hi\"}");

    assertThat(TokenHolder.json(answer).at("/content/0/text").asText()).isEqualTo("hi");
  }

  @Test
  void aProjectWhoseConfigDoesNotParseIsShownWithTheFault() {
    world.write("opencode.json", "{ broken");
    Overview overview = new Overview(world.start().get(Activity.class));

    Wait.until(() -> overview.scopes().size() == 1);
    assertThat(overview.scopes().at("/0/problems/0").asText())
        .contains("opencode.json:1:", "not served");

    world.write("opencode.json", "{}");
    Wait.until(
        () -> overview.scopes().size() == 1 && overview.scopes().at("/0/problems").isEmpty());
  }

  @Test
  void argumentsShowOnlyWhileThatIsSwitchedOnAndOldCallsMakeWay() {
    ObjectNode config = World.configOf(world.remote("a"));
    world.configure(config);
    RunningHost host = world.start();
    Agent agent = host.agent();
    Supplier<JsonNode> scope = () -> new Overview(host.get(Activity.class)).scopes().path(0);
    for (int call = 0; call < 60; call++) {
      agent.text("a_echo", "text", "private");
    }
    Wait.until(() -> scope.get().at("/servers/0/calls/outcomes/success").asInt() == 60);
    assertThat(scope.get().path("recent")).hasSize(50);
    assertThat(scope.get().at("/recent/0/number").asInt()).isEqualTo(60);

    config.putObject("pluginHost").put("recordArguments", true);
    world.configure(config);
    Wait.until(() -> scope.get().toString().contains(agent.text("a_echo", "text", "visible")));
    assertThat(scope.get().toString()).doesNotContain("private");

    config.remove("pluginHost");
    world.configure(config);
    Wait.until(() -> !scope.get().toString().contains("visible"));
  }
}
