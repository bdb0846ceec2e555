package dev.pluginhost.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UnreadBodyTest {
  @RegisterExtension final World world = new World();

  /** A client would otherwise send its next call there, and not know whether that one ran. */
  @Test
  void aRefusalAheadOfTheBodySaysThatTheConnectionEnds() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), world.start().port)) {
      String head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));

      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 401")
          .contains("Connection: close");
    }
  }
}
