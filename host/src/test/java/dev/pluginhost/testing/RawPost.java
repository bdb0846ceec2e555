package dev.pluginhost.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import dev.pluginhost.base.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.stream.Stream;

/** A POST to {@code /mcp} on a socket of its own, whose response is read only when a test does. */
public final class RawPost implements AutoCloseable {
  private final Socket socket = new Socket();

  /** {@code headers} are names and values. */
  public RawPost(RunningHost host, JsonNode body, String... headers) {
    byte[] content = Json.bytes(body);
    // In HTTP/1.0 a response has no chunks to take apart.
    StringBuilder head = new StringBuilder("POST /mcp HTTP/1.0\r\nHost: localhost\r\n");
    for (int i = 0; i < headers.length; i += 2) {
      head.append(headers[i]).append(": ").append(headers[i + 1]).append("\r\n");
    }
    head.append(
        "Authorization: Bearer %s\r\nContent-Length: %s\r\n\r\n"
            .formatted(World.TOKEN, content.length));
    try {
      socket.setReceiveBufferSize(64 << 10);
      socket.setSoTimeout((int) Wait.LIMIT.toMillis());
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), host.port));
      socket.getOutputStream().write(Bytes.concat(head.toString().getBytes(UTF_8), content));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The messages of the response as they come. */
  public Stream<JsonNode> messages() {
    InputStream in = TestFiles.unchecked(socket::getInputStream);
    return new BufferedReader(new InputStreamReader(in, UTF_8))
        .lines()
        .map(line -> line.replaceFirst("^data: ", ""))
        .filter(line -> line.startsWith("{"))
        .map(JsonLines::parse);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
