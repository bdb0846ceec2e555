package dev.pluginhost.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.api.transport.Transport;
import dev.pluginhost.api.transport.TransportListener;
import dev.pluginhost.testkit.RecordingListener;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LegacyAdapterTest extends HttpAdapterContract {
  @Override
  public Transport open(Endpoint endpoint, TransportListener listener)
      throws IOException, InterruptedException {
    return SdkTransports.legacy(
        HttpClientStreamableHttpTransport.builder(url(endpoint)).build(), listener);
  }

  /** The SDK reports this 404 as a lost session, without the answer in it. */
  @Test
  void aCallThatMeetsA404InASessionMayHaveRun() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/mcp",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          boolean inSession = exchange.getRequestHeaders().containsKey("Mcp-Session-Id");
          int status = inSession ? 404 : 200;
          byte[] body = "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}".getBytes(UTF_8);
          exchange.getResponseHeaders().add("Mcp-Session-Id", "s");
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(
              exchange.getRequestMethod().equals("POST") ? status : 405, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    try (Transport transport =
        open(new Endpoint.Remote(url, Map.of(), Path.of("")), new RecordingListener())) {
      assertThat(transport.send(request("initialize")).get()).isEqualTo(SendOutcome.SENT);

      assertThat(transport.send(request("tools/call")).get())
          .isInstanceOf(SendOutcome.MaybeSent.class);
    } finally {
      server.stop(0);
    }
  }

  private static byte[] request(String method) {
    return "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\"}".formatted(method).getBytes(UTF_8);
  }
}
