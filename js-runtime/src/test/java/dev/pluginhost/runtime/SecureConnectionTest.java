package dev.pluginhost.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS against a server whose self-signed certificate names 127.0.0.1 and nothing else. */
class SecureConnectionTest {
  private static final String PASSWORD = "password";
  private static final String GET =
      """
      const { URL: url, CA: ca } = process.env;
      const get = (options) => new Promise((resolve) => {
        const read = (response) => resolve(require('stream/consumers').text(response));
        require('https').get(url, options, read).on('error', (error) => resolve('refused: ' + error.message));
      });
      """;

  @TempDir static Path directory;
  private static HttpsServer server;
  private static TestRealm realm;

  @BeforeAll
  static void start() throws Exception {
    KeyStore keys = generateKeys();
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(keys, PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(managers.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("secret".getBytes(UTF_8));
          }
        });
    server.start();
    String certificate =
        Base64.getMimeEncoder().encodeToString(keys.getCertificate("server").getEncoded());
    realm =
        new TestRealm(
            directory,
            Map.of(
                "URL", "https://127.0.0.1:" + server.getAddress().getPort(),
                "CA",
                    "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----"));
  }

  @AfterAll
  static void stop() {
    realm.close();
    server.stop(0);
  }

  @Test
  void aServerIsTrustedOnlyOnTheScriptsWord() throws Exception {
    assertThat(realm.evaluate(GET + "return get({})"))
        .startsWith("refused")
        .contains("certification path");
    assertThat(realm.evaluate(GET + "return get({ ca })")).isEqualTo("secret");
    assertThat(realm.evaluate(GET + "return get({ rejectUnauthorized: false })"))
        .isEqualTo("secret");
  }

  @Test
  void aTrustedCertificateForAnotherNameIsRefused() throws Exception {
    assertThat(realm.evaluate(GET + "return get({ ca, servername: 'other.example' })"))
        .startsWith("refused")
        .contains("other.example");
  }

  @Test
  void fetchRefusesAnUnknownCertificate() throws Exception {
    assertThat(
            realm.evaluate("return fetch(process.env.URL).catch((error) => error.cause.message)"))
        .contains("certification path");
  }

  @Test
  void fetchTunnelsThroughAProxyAndStillChecksTheCertificate() throws Exception {
    assertThat(
            realm.evaluate(
                """
                const proxy = require('http').createServer().on('connect', (request, client) => {
                  const [host, port] = request.url.split(':');
                  const server = require('net').connect(Number(port), host).on('error', () => {});
                  client.on('error', () => {}).write('HTTP/1.1 200 OK\\r\\n\\r\\n');
                  client.pipe(server).pipe(client);
                  proxy.close();
                });
                const { port } = proxy.listen(0, '127.0.0.1').address();
                const failure = await fetch(process.env.URL, { proxy: `127.0.0.1:${port}` }).catch((error) => error);
                return [proxy.listening, failure.cause.message];
                """))
        .startsWith("false")
        .contains("certification path");
  }

  private static KeyStore generateKeys() throws Exception {
    File store = directory.resolve("keys.p12").toFile();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        Splitter.on(' ')
            .splitToList(
                "-genkeypair -alias server -keyalg EC -dname CN=test -ext san=ip:127.0.0.1"));
    command.addAll(List.of("-storepass", PASSWORD, "-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return KeyStore.getInstance(store, PASSWORD.toCharArray());
  }
}
