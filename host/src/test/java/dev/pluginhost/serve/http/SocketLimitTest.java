package dev.pluginhost.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.serve.endpoint.LinkEndpoint;
import dev.pluginhost.testing.ModernAgent;
import dev.pluginhost.testing.RunningHost;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SocketLimitTest {
  @RegisterExtension final World world = new World();

  @Test
  void anIdleSocketMakesRoomAndOneAtWorkNeverDoes() throws IOException {
    world.configure(TestFiles.json("{'pluginHost': {'maxSockets': 3}}"));
    RunningHost host = world.start();
    Socket link = connect(host);
    send(
        link,
        "GET /api/link?directory=.&session=" + UUID.randomUUID() + " HTTP/1.1",
        "Connection: Upgrade",
        "Upgrade: " + LinkEndpoint.PROTOCOL);
    assertThat(link.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 101");
    Socket idle = connect(host);
    send(idle, "GET /api/project HTTP/1.1");
    assertThat(idle.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");

    List<Iterator<JsonNode>> streams = List.of(listen(host), listen(host));

    assertThat(idle.getInputStream().readAllBytes()).asString(UTF_8).contains("data");
    assertThat(connect(host).getInputStream().read()).isEqualTo(-1);
    world.configure(world.remote("a"));
    for (Iterator<JsonNode> stream : streams) {
      assertThat(stream.next().path("method").asText()).endsWith("tools/list_changed");
    }
  }

  private Socket connect(RunningHost host) throws IOException {
    Socket socket = world.closeLater(new Socket(InetAddress.getLoopbackAddress(), host.port));
    socket.setSoTimeout((int) Wait.LIMIT.toMillis());
    return socket;
  }

  private static void send(Socket socket, String... lines) throws IOException {
    String rest = "\r\nHost: localhost\r\nAuthorization: Bearer " + World.TOKEN + "\r\n\r\n";
    socket.getOutputStream().write((String.join("\r\n", lines) + rest).getBytes(UTF_8));
  }

  private Iterator<JsonNode> listen(RunningHost host) {
    ModernAgent agent = new ModernAgent(host.url() + "/mcp", Json.object());
    Iterator<JsonNode> messages =
        world
            .closeLater(
                agent.open(
                    Modern.LISTEN, TestFiles.json("{'notifications': {'toolsListChanged': true}}")))
            .iterator();
    assertThat(messages.next().path("method").asText()).isEqualTo(Modern.ACKNOWLEDGED);
    return messages;
  }
}
