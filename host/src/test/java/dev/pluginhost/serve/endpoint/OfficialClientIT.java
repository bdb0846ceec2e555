package dev.pluginhost.serve.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.Agent;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.OfficialClient;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The MCP SDK's own client against the packaged jar. */
class OfficialClientIT {
  @RegisterExtension final World world = new World();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKilledServerCostsTheClientNothing(boolean overStdio) {
    LocalFakeServer server = world.local("a");
    world.configure(server.set("noise"));
    McpSyncClient client =
        overStdio
            ? OfficialClient.over(world, stdio())
            : OfficialClient.of(world, world.startJar());
    List<McpSchema.Tool> tools = client.listTools().tools();
    String first = OfficialClient.text(client, "a_pid", Map.of());

    server.kill();
    Wait.until(() -> server.events("start").size() == 2);

    assertThat(OfficialClient.text(client, "a_pid", Map.of())).isNotEqualTo(first);
    assertThat(client.listTools().tools()).isNotEmpty().isEqualTo(tools);
  }

  @Test
  void onStdioOnlyProtocolIsPrintedAndTheEndOfInputEndsEverything() throws IOException {
    LocalFakeServer server = world.local("a");
    world.configure(server.set("noise"));
    Process host =
        Jar.command(world, "serve", "--stdio")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    world.closeLater(host::destroy);

    host.getOutputStream()
        .write(
            "junk\n\n{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"a_flood\"}}\r\n"
                .getBytes(UTF_8));
    host.getOutputStream().flush();
    BufferedReader out = host.inputReader(UTF_8);
    assertThat(Json.parse(out.readLine()).at("/error/code").asInt()).isEqualTo(JsonRpc.PARSE_ERROR);
    assertThat(Agent.textOf(Json.parse(out.readLine()))).isEqualTo("ran flood");
    host.getOutputStream().close();

    assertThat(out.readLine()).isNull();
    assertThat(Wait.get(host.onExit()).exitValue()).isZero();
    assertThat(server.running()).isEmpty();
  }

  private StdioClientTransport stdio() {
    ProcessBuilder command = Jar.command(world, "serve", "--stdio");
    ServerParameters parameters =
        ServerParameters.builder(Jar.JAVA)
            .args(command.command().subList(1, command.command().size()))
            .env(world.variables)
            .build();
    return new StdioClientTransport(parameters, McpJsonDefaults.getMapper()) {
      @Override
      protected ProcessBuilder getProcessBuilder() {
        return command;
      }
    };
  }
}
