package dev.pluginhost.upstream.transport.http;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpsExchange;
import dev.pluginhost.api.transport.SendOutcome;
import dev.pluginhost.base.concurrent.Lifecycle;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.FakeProxy;
import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.RecordedLog;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import dev.pluginhost.upstream.network.WebClient;
import dev.pluginhost.upstream.network.WebClients;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Proxies, certificates, redirects and busy servers. Only a fake proxy ever hears these names. */
class RealNetworksTest {
  private static final ObjectNode HELLO = JsonRpc.request(1, "initialize", Json.object());
  private static final String BASIC = "Proxy-Authorization: Basic bWU6cEBzcw==";
  private static SSLContext tls;
  private static String certificate;

  @RegisterExtension final World world = new World();

  @BeforeAll
  static void makeCertificate(@TempDir Path folder) throws Exception {
    File file = folder.resolve("keys.p12").toFile();
    String arguments =
        "-genkeypair -keyalg EC -alias a -dname CN=test -storepass password -keystore keys.p12"
            + " -ext san=dns:mcp.invalid,ip:127.0.0.1 -startdate -1d -J-XX:TieredStopAtLevel=1";
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(Jar.JAVA).resolveSibling("keytool").toString());
    keytool.command().addAll(Splitter.on(' ').splitToList(arguments));
    assertThat(keytool.directory(folder.toFile()).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(file, "password".toCharArray());
    KeyManagerFactory factory = KeyManagerFactory.getInstance("PKIX");
    factory.init(keys, "password".toCharArray());
    tls = SSLContext.getInstance("TLS");
    tls.init(factory.getKeyManagers(), null, null);
    certificate =
        "# ours\r\n-----BEGIN CERTIFICATE-----\r\n"
            + Base64.getMimeEncoder().encodeToString(keys.getCertificate("a").getEncoded())
            + "\r\n-----END CERTIFICATE-----\r\n";
  }

  @Test
  void aPrivateAuthorityIsTrustedOnceItIsNamed() {
    String url = answering(ScriptedHttp.secure(tls)).url("/mcp");
    world.variables.put("NODE_EXTRA_CA_CERTS", "missing.pem");
    assertNotSent(url, "not trusted", "NODE_EXTRA_CA_CERTS");

    TestFiles.write(world.project.resolve("ça.pem"), certificate.getBytes(UTF_16));
    world.variables.put("SSL_CERT_FILE", "ça.pem");
    assertThat(new Wire(world, url).send(HELLO)).isEqualTo(SendOutcome.SENT);
  }

  @Test
  void certificatesGoUncheckedOnlyForWhoeverSaidSo() {
    // The certificate is neither trusted nor made out to this name.
    String url = answering(ScriptedHttp.secure(tls)).url("/mcp").replace("127.0.0.1", "localhost");
    WebClients shared = new WebClients(world.closeLater(new Lifecycle()));
    world.variables.put("NODE_TLS_REJECT_UNAUTHORIZED", "0");
    Wire lax = new Wire(world, url, shared);
    world.variables.put("NODE_TLS_REJECT_UNAUTHORIZED", "1");
    Wire strict = new Wire(world, url, shared);
    RecordedLog log = world.closeLater(new RecordedLog(WebClient.class));

    assertThat(lax.send(HELLO)).isEqualTo(SendOutcome.SENT);
    assertThat(lax.send(HELLO)).isEqualTo(SendOutcome.SENT);
    assertThat(strict.send(HELLO).toString()).contains("NotSent", "NODE_TLS_REJECT_UNAUTHORIZED=0");
    assertThat(log.messages())
        .singleElement()
        .asString()
        .contains("https://localhost", "not checked");
  }

  @Test
  void aNameWithoutADotIsToldToTheServerAndCheckedAgainstItsCertificate() {
    ScriptedHttp server = answering(ScriptedHttp.secure(tls));
    String url = server.url("/mcp").replace("127.0.0.1", "localhost");
    world.variables.put("NODE_EXTRA_CA_CERTS", world.write("ca.pem", certificate).toString());
    assertNotSent(url, "does not fit", "\"url\"");

    world.variables.put("NODE_TLS_REJECT_UNAUTHORIZED", "0");
    new Wire(world, url).send(HELLO);

    HttpsExchange seen = (HttpsExchange) server.calls().get(0).exchange();
    assertThat(((ExtendedSSLSession) seen.getSSLSession()).getRequestedServerNames())
        .containsExactly(new SNIHostName("localhost"));
  }

  @Test
  void headersPastTheLimitAreNotSent() {
    ScriptedHttp server = answering(new ScriptedHttp());

    assertThat(
            new Wire(world, server.url("/mcp?key=" + "k".repeat(65 << 10))).send(HELLO).toString())
        .contains("limit of 64 KB");
    assertThat(server.calls()).isEmpty();
  }

  @Test
  void aRequestPastTheLimitOfSocketsWaitsForOne() throws IOException {
    ScriptedHttp server = world.closeLater(new ScriptedHttp()).on("POST /mcp", call -> {});
    Wire wire = new Wire(world, server.url("/mcp"));
    wire.transport.negotiated("2025-11-25");
    for (int id = 1; id <= 1024; id++) {
      assertThat(wire.start(JsonRpc.request(id, "tools/call", Json.object()))).isNotDone();
      if (id % 128 == 0) {
        // More at once would overflow the server's backlog.
        int sent = id;
        Wait.until(() -> server.calls().size() == sent);
      }
    }

    assertThat(wire.start(JsonRpc.request(1025, "tools/call", Json.object()))).isNotDone();
    ScriptedHttp.Call freed = server.calls().get(0);
    InetSocketAddress socket = freed.exchange().getRemoteAddress();
    freed.respond(500, "");

    Wait.until(() -> server.calls().size() == 1025);
    assertThat(server.calls().get(1024).exchange().getRemoteAddress()).isEqualTo(socket);
  }

  @Test
  void aResponsePastTheLimitIsGivenUp() {
    ScriptedHttp server = answering(new ScriptedHttp());
    server.on(
        "POST /mcp",
        call -> {
          call.with("Content-Encoding", "deflate").exchange().sendResponseHeaders(200, 0);
          try (OutputStream body =
              new DeflaterOutputStream(call.exchange().getResponseBody(), new Deflater(1))) {
            for (int megabytes = 0; megabytes <= Json.MAX_MESSAGE_BYTES >> 20; megabytes++) {
              body.write(new byte[1 << 20]);
            }
          }
        });

    assertThat(new Wire(world, server.url("/mcp")).send(HELLO).toString())
        .contains("MaybeSent", "limit of 128 MB");
  }

  @Test
  void httpsGoesThroughATunnelThatKeepsTheProxysPasswordFromTheServer() {
    ScriptedHttp server = answering(ScriptedHttp.secure(tls));
    FakeProxy proxy = proxy("HTTPS_PROXY", server);
    world.variables.put("NODE_EXTRA_CA_CERTS", world.write("ca.pem", certificate).toString());

    assertThat(new Wire(world, "https://mcp.invalid/mcp").send(HELLO)).isEqualTo(SendOutcome.SENT);

    assertThat(proxy.requests.get(0)).startsWith("CONNECT mcp.invalid:443 ").contains(BASIC);
    assertThat(server.calls().get(0).header("Proxy-Authorization")).isNull();
    assertNotSent("https://another-name.invalid/mcp", "another-name.invalid");
    proxy.tunnelStatus = 407;
    assertNotSent("https://mcp.invalid/mcp", "the proxy http://" + proxy.address(), "HTTP 407");
    assertThat(server.calls()).hasSize(1);
  }

  @Test
  void httpIsForwardedByTheProxy() {
    FakeProxy proxy = proxy("http_proxy", answering(new ScriptedHttp()));

    assertThat(new Wire(world, "http://my_mcp.invalid:81/mcp?a=%20").send(HELLO))
        .isEqualTo(SendOutcome.SENT);

    assertThat(proxy.requests.get(0))
        .startsWith("POST http://my_mcp.invalid:81/mcp?a=%20 ")
        .contains(BASIC);
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 503})
  void aBusyServerSetsTheNextAttemptAndIsNotAskedForSse(int status) {
    ScriptedHttp server = answering(new ScriptedHttp());
    server.on("POST /mcp", call -> call.with("Retry-After", "40").respond(status, ""));
    Wire wire = new Wire(world, server.url("/mcp"));

    wire.send(HELLO);

    assertThat(Wait.get(wire.closed).retryAfter()).hasSeconds(40);
    assertThat(server.calls()).hasSize(1);
  }

  @Test
  void aLimitedCallFailsWithThePauseAndTheConnectionStays() {
    ScriptedHttp server = answering(new ScriptedHttp());
    server.on("POST /mcp", call -> call.with("Retry-After", "40").respond(429, ""));
    Wire wire = new Wire(world, server.url("/mcp"));
    wire.transport.negotiated("2025-11-25");

    assertThat(wire.send(JsonRpc.request(2, "tools/call", Json.object())))
        .isEqualTo(
            new SendOutcome.MaybeSent("the server answered HTTP 429 and asks for a pause of 40 s"));
    assertThat(wire.closed).isNotDone();
  }

  @Test
  void aRedirectThatMayFollowTheWorkDoesNotRepeatAPost() {
    ScriptedHttp server = answering(new ScriptedHttp());
    server.on("POST /old", call -> call.with("Location", "/mcp").respond(302, ""));

    assertThat(new Wire(world, server.url("/old")).send(HELLO))
        .isInstanceOf(SendOutcome.MaybeSent.class);
    assertThat(server.calls("POST /mcp")).isEmpty();
  }

  @Test
  void aLoopOfRedirectsEnds() {
    ScriptedHttp server = answering(new ScriptedHttp());
    server.on("POST /mcp", call -> call.with("Location", "/mcp").respond(308, ""));

    assertThat(new Wire(world, server.url("/mcp")).send(HELLO).toString()).contains("redirect");
    assertThat(server.calls("POST /mcp")).hasSize(6);
  }

  private void assertNotSent(String url, String... reason) {
    assertThat(new Wire(world, url).send(HELLO))
        .isInstanceOfSatisfying(
            SendOutcome.NotSent.class, outcome -> assertThat(outcome.reason()).contains(reason));
  }

  private FakeProxy proxy(String variable, ScriptedHttp server) {
    FakeProxy proxy = world.closeLater(new FakeProxy(server.port()));
    world.variables.put(variable, "http://me:p%40ss@" + proxy.address());
    return proxy;
  }

  private ScriptedHttp answering(ScriptedHttp server) {
    return world
        .closeLater(server)
        .on("POST /mcp", call -> call.respond(200, JsonRpc.result(HELLO.get("id"), Json.object())));
  }
}
