package dev.pluginhost.upstream.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.testing.Ports;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code mcp auth} and {@code mcp logout}, with no host running. */
class LoginTest {
  @RegisterExtension final World world = new World();
  private final ProtectedServer server = new ProtectedServer(world);

  @BeforeEach
  void configure() {
    world.configure(server.config("{}"));
  }

  @Test
  void aDynamicClientLogsInAndItsTokensAreTheOwnersAlone() throws IOException {
    server.authMetadata.putArray("scopes_supported").add("offline_access");

    World.Ran ran = Visitor.logIn(world, "a");

    assertThat(ran.out()).as(ran.err()).contains("Logged in to a").doesNotContain(server.tokens());
    assertThat(server.auth.calls("POST /register").get(0).body())
        .contains("\"application_type\":\"native\"", "refresh_token");
    assertThat(server.authorizations().get(0))
        .containsEntry("tenant", "t")
        .containsEntry("client_id", "dynamic")
        .containsEntry("resource", server.url())
        .containsEntry("scope", "read offline_access");
    Logins logins = new Logins(world.environment());
    assertThat(logins.has(URI.create(server.url().replace("http", "HTTP") + "#part"))).isTrue();
    assertThat(logins.has(URI.create(server.url() + "/other"))).isFalse();
    assertThat(world.home.resolve(".local/share/opencode")).doesNotExist();
    if (Environment.Os.current() != Environment.Os.WINDOWS) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(loginFile())))
          .isEqualTo("rw-------");
    }

    assertThat(world.run("mcp", "logout", "a").out()).contains("Logged out of a");
    assertThat(logins.has(URI.create(server.url()))).isFalse();
    assertThat(world.run("mcp", "logout", "a", "--json").json().path("removed").asBoolean(true))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "client_secret_basic | {'clientId':'me', 'clientSecret':'hush-hush', 'callbackPort':PORT}",
        "client_secret_post | {'client_id':'me', 'client_secret':'hush-hush', 'callback_port':PORT}"
      })
  void aRegisteredClientIsReadInEitherSpelling(String method, String settings) {
    int port = Ports.reserve();
    server.authMetadata.putArray("token_endpoint_auth_methods_supported").add(method);
    world.configure(server.config(settings.replace("PORT", port + ", 'scope':'read write'")));

    assertThat(Visitor.logIn(world, "a").exitCode()).isZero();

    assertThat(server.auth.calls("POST /register")).isEmpty();
    assertThat(server.authorizations().get(0))
        .containsEntry("redirect_uri", "http://127.0.0.1:" + port + "/mcp/oauth/callback")
        .containsEntry("scope", "read write");
    ScriptedHttp.Call token = server.auth.calls("POST /token").get(0);
    boolean basic = method.endsWith("basic");
    assertThat(token.header("Authorization")).isEqualTo(basic ? "Basic bWU6aHVzaC1odXNo" : null);
    assertThat(token.body().contains("client_secret=hush-hush")).isEqualTo(!basic);
  }

  /** That server offers both ways, wants the one that was registered, and the id in the body. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRegisteredClientSuitsThePythonSdksServer(boolean registeredForBasic) {
    server
        .authMetadata
        .putArray("token_endpoint_auth_methods_supported")
        .add("client_secret_post")
        .add("client_secret_basic");
    server.auth.on(
        "POST /token",
        call -> {
          Map<String, String> form = ProtectedServer.form(call.body());
          boolean proven =
              registeredForBasic
                  ? "Basic bWU6aHVzaC1odXNo".equals(call.header("Authorization"))
                  : "hush-hush".equals(form.get("client_secret"));
          if (proven && "me".equals(form.get("client_id"))) {
            server.issue(call);
          } else {
            call.respond(401, Json.object().put("error", "unauthorized_client"));
          }
        });
    String client = "{'client_id':'me', 'client_secret':'hush-hush', 'callback_port':%d}";
    world.configure(server.config(client.formatted(Ports.reserve())));

    assertThat(Visitor.logIn(world, "a").exitCode()).isZero();
    server.expireAccessTokens();
    world.start().awaitState("a", "connected");

    assertThat(server.refreshes()).hasSize(1);
  }

  @Test
  void aDocumentPastTheLimitEndsTheLogin() {
    server.authMetadata.put("padding", "x".repeat(1 << 20));
    world.configure(server.config("{}"));

    assertThat(Visitor.logIn(world, "a").err()).contains("limit of 1 MB");
  }

  @Test
  void aLoopOfRedirectsEndsTheLogin() {
    server.auth.on("POST /token", call -> call.with("Location", "/token").respond(307, ""));
    world.configure(server.config("{}"));

    assertThat(Visitor.logIn(world, "a").err()).contains("HTTP 307");
    assertThat(server.auth.calls("POST /token")).hasSize(6);
  }

  @Test
  void aNewClientSendsItsSecretInTheBodyIfItHasTheChoice() {
    server
        .authMetadata
        .putArray("token_endpoint_auth_methods_supported")
        .add("client_secret_basic")
        .add("client_secret_post");
    server.auth.on(
        "POST /register",
        call ->
            call.respond(
                201,
                ((ObjectNode) call.json())
                    .put("client_id", "new")
                    .put("client_secret", "hush-hush")));
    world.configure(server.config("{}"));

    assertThat(Visitor.logIn(world, "a").exitCode()).isZero();

    assertThat(ProtectedServer.form(server.auth.calls("POST /token").get(0).body()))
        .containsEntry("client_id", "new")
        .containsEntry("client_secret", "hush-hush");
  }

  @Test
  void aRegisteredClientIsNotTakenToAnotherIssuer() {
    world.configure(server.config("{'clientId':'me', 'callbackPort':" + Ports.reserve() + "}"));
    Visitor.logIn(world, "a");
    ProtectedServer other = new ProtectedServer(world);
    server.resourceMetadata.putArray("authorization_servers").add(other.auth.url(""));

    assertThat(Visitor.logIn(world, "a").err()).contains("belongs to", "mcp logout a");
    assertThat(other.authorizations()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, https://me.example/client.json", "false, dynamic"})
  void aMetadataDocumentIsTheClientIdWhereTheServerTakesOne(boolean offered, String id) {
    server.authMetadata.put("client_id_metadata_document_supported", offered);
    world.configure(
        server.config(
            "{'client_metadata_url':'https://me.example/client.json', 'callback_port':%s}"
                .formatted(Ports.reserve())));

    assertThat(Visitor.logIn(world, "a").exitCode()).isZero();
    assertThat(server.authorizations().get(0)).containsEntry("client_id", id);
  }

  @Test
  void withoutABrowserHereTheAddressIsPasted() {
    world.configure(server.config("{'redirectUri':'https://elsewhere.example/back'}"));

    World.Ran ran =
        Visitor.logIn(world, "a", (address, terminal) -> terminal.println("typo\n " + address));

    assertThat(ran.out()).contains("That is not the answer", "Logged in to a");
  }

  @Test
  void aResponseWithAnotherStateIsTurnedAwayAndTheLoginGoesOn() {
    World.Ran ran =
        Visitor.logIn(
            world,
            "a",
            (address, terminal) -> {
              assertThat(Visitor.open(address + "x").getResponseCode()).isEqualTo(400);
              Visitor.open(address);
            });

    assertThat(ran.exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "false, &error=access_denied&error_description=Not+today, access_denied (Not today)",
    "false, &iss=https://other.example&error=x, as its issuer",
    "true, '', as its issuer"
  })
  void aBadResponseIsNotRedeemed(boolean promisesIssuer, String more, String error) {
    server.authMetadata.put("authorization_response_iss_parameter_supported", promisesIssuer);

    World.Ran ran = Visitor.logIn(world, "a", (address, terminal) -> Visitor.open(address + more));

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.err()).contains(error);
    assertThat(server.auth.calls("POST /token")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "resource, https://other.example/mcp, describes the resource",
    "issuer, https://other.example, names the issuer",
    "code_challenge_methods_supported, none, does not offer PKCE",
    "token_endpoint, http://other.example/token, a login needs https",
    "authorization_endpoint, file:///etc/passwd, no web address",
    "registration_endpoint, '', oauth.client_id"
  })
  void unsoundMetadataEndsTheLoginBeforeItBegins(String key, String value, String error) {
    (key.equals("resource") ? server.resourceMetadata : server.authMetadata).put(key, value);

    assertThat(Visitor.logIn(world, "a").err()).contains(error);
    assertThat(server.authorizations()).isEmpty();
  }

  @Test
  void wellKnownDocumentsAreTriedInTheOrderOfTheSpecification() {
    server.mcp.on("POST /mcp", call -> call.respond(401, ""));
    server.mcp.on(
        "GET /.well-known/oauth-protected-resource",
        call -> call.respond(200, server.resourceMetadata));
    server.resourceMetadata.put("resource", server.mcp.url(""));
    server.resourceMetadata.putArray("scopes_supported").add("all");
    server.resourceMetadata.putArray("authorization_servers").add(server.auth.url("/t"));
    server.authMetadata.put("issuer", server.auth.url("/t"));
    server.auth.on(
        "GET /t/.well-known/openid-configuration", call -> call.respond(200, server.authMetadata));

    assertThat(Visitor.logIn(world, server.url()).exitCode()).isZero();

    assertThat(server.mcp.calls("GET /.well-known/oauth-protected-resource/mcp")).hasSize(1);
    assertThat(server.auth.calls())
        .extracting(ScriptedHttp.Call::route)
        .startsWith(
            "GET /.well-known/oauth-authorization-server/t",
            "GET /.well-known/openid-configuration/t");
    assertThat(server.authorizations().get(0))
        .containsEntry("resource", server.mcp.url(""))
        .containsEntry("scope", "all");
  }

  @Test
  void metadataThatTheUserNamesIsTakenAtItsWord() {
    server
        .authMetadata
        .put("issuer", "https://alias.example")
        .remove("code_challenge_methods_supported");
    server.auth.on("GET /custom", call -> call.respond(200, server.authMetadata));
    world.configure(
        server.config("{'auth_server_metadata_url':'" + server.auth.url("/custom") + "'}"));

    assertThat(Visitor.logIn(world, "a").exitCode()).isZero();
  }

  @Test
  void theEntrysHeadersGoToTheServerAlone() {
    ObjectNode config = server.config("{}");
    config.withObject("/mcp/a/headers").put("X-Tenant", "private");
    world.configure(config);

    assertThat(Visitor.logIn(world, "a").exitCode()).isZero();

    assertThat(server.mcp.calls("POST /mcp").get(0).header("X-Tenant")).isEqualTo("private");
    assertThat(server.auth.calls()).allMatch(call -> call.header("X-Tenant") == null);
  }

  @Test
  void aCodeDoesNotFollowARedirectToAnotherOrigin() {
    server.auth.on(
        "POST /token", call -> call.with("Location", server.mcp.url("/token")).respond(307, ""));

    assertThat(Visitor.logIn(world, "a").err()).contains("HTTP 307");
    assertThat(server.mcp.calls("POST /token")).isEmpty();
  }

  @Test
  void aStoreOfALaterReleaseIsNotOverwritten() {
    TestFiles.write(loginFile(), "{\"version\":2}");

    assertThat(Visitor.logIn(world, "a").err()).contains(loginFile().toString(), "has format 2");
    assertThat(loginFile()).hasContent("{\"version\":2}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "b | {} | No remote server is named \"b\"",
        "a | false | takes no login",
        "a | {'callbackPort':70000} | \"oauth.callbackPort\" must be a port",
        "a | {'scope':['a']} | \"oauth.scope\" must be a string",
        "a | {'redirect_uri':'back'} | \"oauth.redirect_uri\" must be an http or https URL"
      })
  void anEntryThatCannotLogInSaysWhy(String name, String settings, String error) {
    world.configure(server.config(settings));

    assertThat(Visitor.logIn(world, name).err()).contains(error);
  }

  private Path loginFile() {
    String name = Logins.key(URI.create(server.url())) + ".json";
    return world.environment().data().resolve("logins").resolve(name);
  }
}
