package dev.pluginhost.upstream.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.testing.ScriptedHttp;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** An MCP server and its authorization server, which checks PKCE and rotates refresh tokens. */
public final class ProtectedServer {
  final ScriptedHttp mcp;
  final ScriptedHttp auth;

  /** The documents as they are served, for a test to change. */
  final ObjectNode resourceMetadata;

  final ObjectNode authMetadata;
  final AtomicInteger toolRuns = new AtomicInteger();
  volatile UnaryOperator<ObjectNode> tokenResponse = UnaryOperator.identity();
  volatile boolean refusesEveryToken;
  volatile boolean refusesUnderOwnId;

  /** The scope of each token that is good. */
  private final Map<String, String> accessTokens = new ConcurrentHashMap<>();

  private final Map<String, String> refreshTokens = new ConcurrentHashMap<>();
  private final Map<String, Map<String, String>> codes = new ConcurrentHashMap<>();

  public ProtectedServer(World world) {
    mcp = world.closeLater(new ScriptedHttp());
    auth = world.closeLater(new ScriptedHttp());
    resourceMetadata = Json.object().put("resource", url());
    resourceMetadata.putArray("authorization_servers").add(auth.url(""));
    authMetadata =
        Json.object()
            .put("issuer", auth.url(""))
            .put("authorization_endpoint", auth.url("/authorize?tenant=t"))
            .put("token_endpoint", auth.url("/token"))
            .put("registration_endpoint", auth.url("/register"));
    authMetadata.putArray("code_challenge_methods_supported").add("S256");
    mcp.on("POST /mcp", this::serve).on("GET /meta", call -> call.respond(200, resourceMetadata));
    auth.on("GET /.well-known/oauth-authorization-server", call -> call.respond(200, authMetadata))
        .on("POST /register", call -> call.respond(201, Json.object().put("client_id", "dynamic")))
        .on("GET /authorize", this::authorize)
        .on("POST /token", this::issue);
  }

  String url() {
    return mcp.url("/mcp");
  }

  /** A config with this server as "a". */
  public ObjectNode config(String oauth) {
    ObjectNode config = Json.object();
    ObjectNode entry = config.withObject("/mcp/a").put("type", "remote").put("url", url());
    entry.set("oauth", TestFiles.unchecked(() -> Json.parse(oauth.replace('\'', '"'))));
    return config;
  }

  Set<String> tokens() {
    return Sets.union(accessTokens.keySet(), refreshTokens.keySet());
  }

  void expireAccessTokens() {
    accessTokens.clear();
  }

  public void revokeAll() {
    accessTokens.clear();
    refreshTokens.clear();
  }

  /** The parameters of each authorization request. */
  List<Map<String, String>> authorizations() {
    return auth.calls("GET /authorize").stream()
        .map(call -> form(call.exchange().getRequestURI().getRawQuery()))
        .toList();
  }

  List<Map<String, String>> refreshes() {
    return auth.calls("POST /token").stream()
        .map(call -> form(call.body()))
        .filter(form -> form.get("grant_type").equals("refresh_token"))
        .toList();
  }

  static Map<String, String> form(String encoded) {
    return Maps.transformValues(URLUtils.parseParameters(encoded), Iterables::getOnlyElement);
  }

  void issue(ScriptedHttp.Call call) throws IOException {
    Map<String, String> form = form(call.body());
    String scope =
        form.containsKey("code") ? redeem(form) : refreshTokens.remove(form.get("refresh_token"));
    if (scope == null || !resourceMetadata.path("resource").asText().equals(form.get("resource"))) {
      call.respond(400, Json.object().put("error", "invalid_grant"));
      return;
    }
    ObjectNode response =
        tokenResponse.apply(
            Json.object()
                .put("token_type", "bearer")
                .put("access_token", "access-" + UUID.randomUUID())
                .put("refresh_token", "refresh-" + UUID.randomUUID())
                .put("expires_in", 3600));
    accessTokens.put(response.path("access_token").asText(), scope);
    refreshTokens.put(
        response.path("refresh_token").asText(form.getOrDefault("refresh_token", "")), scope);
    call.respond(200, response);
  }

  private String redeem(Map<String, String> form) {
    Map<String, String> asked = codes.remove(form.get("code"));
    byte[] hash = Hashing.sha256().hashString(form.get("code_verifier"), UTF_8).asBytes();
    String challenge = Base64.getUrlEncoder().withoutPadding().encodeToString(hash);
    return asked != null
            && challenge.equals(asked.get("code_challenge"))
            && form.get("redirect_uri").equals(asked.get("redirect_uri"))
        ? asked.getOrDefault("scope", "")
        : null;
  }

  private void authorize(ScriptedHttp.Call call) throws IOException {
    Map<String, String> asked = form(call.exchange().getRequestURI().getRawQuery());
    String code = UUID.randomUUID().toString();
    codes.put(code, asked);
    String back = asked.get("redirect_uri") + "?code=" + code + "&state=" + asked.get("state");
    call.with("Location", back).respond(302, "");
  }

  private void serve(ScriptedHttp.Call call) throws IOException {
    String token = String.valueOf(call.header("Authorization")).replace("Bearer ", "");
    String scope = refusesEveryToken ? null : accessTokens.get(token);
    String needed = call.json().at("/params/name").asText("read");
    if (scope == null && refusesUnderOwnId) {
      call.respond(401, JsonRpc.error(call.json().path("id"), -32001, "expired"));
    } else if (scope == null) {
      call.with(
              "WWW-Authenticate",
              "Bearer scope=read, resource_metadata=\"" + mcp.url("/meta") + '"')
          .respond(401, "bad token " + token);
    } else if (!scope.contains(needed)) {
      call.with("WWW-Authenticate", "Bearer error=\"insufficient_scope\", scope=" + needed)
          .respond(403, "");
    } else if (call.json().has("id")) {
      call.respond(200, JsonRpc.result(call.json().path("id"), result(call.json())));
    } else {
      call.respond(202, "");
    }
  }

  /** Each tool needs the scope that it is named after. */
  private ObjectNode result(JsonNode request) {
    return TestFiles.json(
        switch (request.path("method").asText()) {
          case "initialize" ->
              "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{\"tools\":{}}}";
          case "tools/list" -> "{\"tools\":[{\"name\":\"read\"},{\"name\":\"write\"}]}";
          case "tools/call" -> {
            toolRuns.incrementAndGet();
            yield "{\"content\":[{\"type\":\"text\",\"text\":\"done\"}]}";
          }
          default -> "{}";
        });
  }
}
