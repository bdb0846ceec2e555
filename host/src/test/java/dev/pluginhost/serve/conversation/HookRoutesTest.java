package dev.pluginhost.serve.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.multibindings.Multibinder;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.PluginLoader;
import dev.pluginhost.plugin.PluginSource;
import dev.pluginhost.plugin.ProgramSource;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HookRoutesTest {
  @RegisterExtension final World world = new World();
  private RunningHost host;

  @BeforeEach
  void startWithAGuard() {
    TestPlugin guard =
        new TestPlugin()
            .before(
                call -> {
                  if ("rm -rf /".equals(call.arguments().get("command"))) {
                    throw new SecurityException("not on my watch");
                  }
                  call.arguments().put("seen", call.tool() + " in " + call.sessionId());
                  return call.arguments();
                });
    List<PluginSource> sources =
        List.of(new ProgramSource("guard", PluginSource.PROGRAM_RANK, Json.object(), () -> guard));
    host =
        world.start(
            binder ->
                Multibinder.newSetBinder(binder, PluginLoader.class)
                    .addBinding()
                    .toInstance(config -> sources));
  }

  @Test
  void allowsWithTheHooksArgumentsOrBlocksWithTheReason() throws IOException {
    assertThat(
            Json.parse(
                post("{'tool': 'bash', 'args': {'command': 'ls'}, 'sessionID': 's'}").body()))
        .isEqualTo(
            TestFiles.json(
                "{'decision': 'allow', 'args': {'command': 'ls', 'seen': 'bash in s'}}"));
    assertThat(Json.parse(post("{'tool': 'bash', 'args': {'command': 'rm -rf /'}}").body()))
        .isEqualTo(
            TestFiles.json(
                "{'decision': 'block', 'reason': 'The plugin guard blocked this call: not on my watch'}"));
  }

  @Test
  void whatTheHooksLeftAloneComesBackAsItWasSent() {
    String args = "'z':12345678901234567890123,'2':[1.0,1e400,-0],'__proto__':'\\uD800'";

    assertThat(post("{'tool': 'bash', 'args': {" + args + "}}").body())
        .contains(args.replace('\'', '"') + ",\"seen\"");
  }

  @Test
  void namesWhatIsWrongWithABody() {
    assertRefused("{'args': {}}", "tool");
    assertRefused("[]", "tool");
    assertRefused("{'tool': 'bash', 'args': 'ls'}", "args");
    assertRefused("{", "JSON");
  }

  private void assertRefused(String body, String naming) {
    HttpResponse<String> response = post(body);
    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.body()).contains(naming);
  }

  private HttpResponse<String> post(String body) {
    return host.send(
        "POST", "/api/hooks/before", body.replace('\'', '"'), "Content-Type", "application/json");
  }
}
