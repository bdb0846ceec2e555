package dev.pluginhost.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pluginhost.app.Host;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.testing.TestCertificate;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.TokenHolder;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Optional;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TlsTest {
  private static TestCertificate first;
  private static TestCertificate second;

  @RegisterExtension final World world = new World();
  private final Tls.Own files =
      new Tls.Own(world.root.resolve("certificate.pem"), world.root.resolve("key.pem"));

  @BeforeAll
  static void makeCertificates() throws Exception {
    try (World scratch = new World()) {
      first = TestCertificate.create(scratch, "EC");
      second = TestCertificate.create(scratch, "EC");
    }
  }

  @Test
  void servesHttpsTakesUpARenewalAndStaysOpenToTheCommandLine() throws IOException {
    world.configure(world.remote("a"));
    install(first.certificate(), first.key());
    String url = "https://127.0.0.1:" + listen(files) + "/mcp";

    assertThat(new TokenHolder(first.client(), url, World.TOKEN).connect().toolNames())
        .contains("a_echo");
    assertThat(world.run("mcp", "list").out()).contains("connected");

    TokenHolder later = new TokenHolder(second.client(), url, World.TOKEN);
    assertThatThrownBy(later::connect).hasMessageContaining("SSL");
    install(second.certificate(), second.key());
    Wait.untilAsserted(() -> Assertions.assertThatCode(later::connect).doesNotThrowAnyException());
  }

  @Test
  void filesThatWillNotDoAreNamed() {
    assertThatThrownBy(() -> listen(files))
        .hasMessageContainingAll("Cannot read", "certificate.pem");
    install(first.key(), first.key());
    assertThatThrownBy(() -> PemFiles.load(files)).hasMessageContaining("certificate.pem holds no");
    install(first.certificate(), first.key().replace("PRIVATE KEY", "EC PRIVATE KEY"));
    assertThatThrownBy(() -> PemFiles.load(files))
        .hasMessageContainingAll("key.pem", "openssl pkey");
    install(first.certificate(), second.key());
    assertThatThrownBy(() -> PemFiles.load(files)).hasMessageContaining("for another key");
    install(first.certificate() + " ".repeat(1 << 20), first.key());
    assertThatThrownBy(() -> PemFiles.load(files)).hasMessageContaining("limit of 1 MB");
  }

  @Test
  void behindAProxyTheHostGoesByThePublicNameAndStillRefusesOtherOrigins() throws IOException {
    int direct = listen(Tls.NONE);
    int proxied = listen(new Tls.ByProxy());

    assertThat(statusLine(direct, "https://mcp.example.com")).contains("403");
    assertThat(statusLine(proxied, "https://mcp.example.com")).contains("200");
    assertThat(statusLine(proxied, "https://other.example.com")).contains("403");
  }

  private void install(String certificate, String key) {
    TestFiles.write(files.certificate(), certificate);
    TestFiles.write(files.key(), key);
  }

  private int listen(Tls tls) throws IOException {
    HttpOptions options =
        new HttpOptions(
            InetAddress.getLoopbackAddress(), 0, new AccessToken(World.TOKEN), true, true, tls);
    return world
        .closeLater(Host.create(world.environment(), new Secrets(), Optional.of(options)))
        .listen(true)
        .port();
  }

  private static String statusLine(int port, String origin) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String request =
          "GET /health HTTP/1.1\r\nHost: mcp.example.com\r\nOrigin: " + origin + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }
}
