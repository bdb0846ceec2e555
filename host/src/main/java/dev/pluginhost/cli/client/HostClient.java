package dev.pluginhost.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.serve.bridge.Demand;
import dev.pluginhost.serve.http.AccessToken;
import dev.pluginhost.serve.http.HostRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Talks to a host on this machine, once it has proved that it knows the token. */
public final class HostClient {
  private static final Duration PROOF_WITHIN = Duration.ofSeconds(10);

  private final HostRecord host;
  private final AccessToken token;

  /** What picks the scope in a query; empty for the host's own project. */
  private final String scope;

  /** What says in a query whose environment a project has; empty for the host's own. */
  private final String visitor;

  private HostClient(HostRecord host, AccessToken token, String scope, String visitor) {
    this.visitor = visitor;
    this.host = host;
    this.token = token;
    this.scope = scope;
  }

  /**
   * Whoever holds the port now need not be the host that wrote the record, so nothing secret goes
   * first.
   */
  public static HostClient connect(HostRecord host, AccessToken token) throws IOException {
    HostClient client = new HostClient(host, token, "", "");
    String challenge = AccessToken.random().value();
    HttpURLConnection connection = client.open("/health?challenge=" + challenge);
    connection.setReadTimeout((int) PROOF_WITHIN.toMillis());
    String proof;
    try (InputStream in = connection.getInputStream()) {
      proof = Json.parse(in.readNBytes(4096)).path("proof").asText();
    } catch (IOException e) {
      throw new CommandException(
          CommandException.NO_HOST,
          "The host at " + host.url() + " does not answer: " + Text.of(e));
    }
    if (!AccessToken.same(proof, token.proof(host.port(), challenge))) {
      throw new CommandException(
          CommandException.FAILED,
          "What listens at %s does not know this token. If the host was started with %s, set the same value here"
              .formatted(host.url(), Environment.TOKEN_VARIABLE));
    }
    return client;
  }

  /** The first of the user's running hosts that knows the token. */
  public static Optional<HostClient> find(Environment environment, AccessToken token) {
    for (HostRecord host : HostRecord.running(environment)) {
      try {
        return Optional.of(connect(host, token));
      } catch (IOException | CommandException endingOrAnothers) {
        // The next record may be a better one.
      }
    }
    return Optional.empty();
  }

  public static String segment(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  public HostRecord host() {
    return host;
  }

  /** The same host, for the project in {@code project}. */
  public HostClient in(Path project) {
    return new HostClient(host, token, "directory=" + segment(project.toString()), visitor);
  }

  /** The same host, for an agent that merely runs in {@code directory}, which gives it no trust. */
  public HostClient ambient(Path directory) {
    return new HostClient(host, token, in(directory).scope + "&ambient=true", visitor);
  }

  /**
   * The same host, whose projects then have an agent's environment in place of the host's.
   *
   * @param agent its word on the command line
   * @param hook whether this is a hook that the agent runs, and not its connection
   */
  public HostClient introduce(Environment environment, String agent, boolean hook)
      throws IOException {
    ObjectNode body = Json.object().put("directory", environment.directory().toString());
    body.set("variables", PlainJson.tree(environment.variables()));
    HttpURLConnection response = send("/api/environment", Map.of(), Json.bytes(body));
    if (response.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND) {
      // A host of release 0.1.0 has one environment for all.
      response.disconnect();
      return this;
    }
    if (response.getHeaderField(Demand.ENDING) != null) {
      response.disconnect();
      throw new ConnectException("The host is stopping");
    }
    return visiting(read(response).path("id").asText(), agent, hook);
  }

  private HostClient visiting(String environmentId, String agent, boolean hook) {
    return new HostClient(
        host,
        token,
        scope,
        (environmentId.isEmpty() ? "" : "&environment=" + segment(environmentId))
            + (agent.isEmpty() ? "" : "&agent=" + segment(agent))
            + (hook ? "&hook=true" : ""));
  }

  /** The open projects and then the bridge scopes, each oldest first. */
  public List<OpenScope> scopes() throws IOException {
    List<OpenScope> scopes = new ArrayList<>();
    for (JsonNode open : get("/api/project").path("data")) {
      Path directory = Path.of(open.path("directory").asText());
      HostClient founder =
          visiting(
              open.path("environment").asText(),
              open.path("agent").asText(),
              open.path("hook").asBoolean());
      if (open.path("default").asBoolean()) {
        scopes.add(new OpenScope(OpenScope.Kind.OWN, directory, founder.in(directory)));
      } else if (open.path("trusted").asBoolean()) {
        scopes.add(new OpenScope(OpenScope.Kind.TRUSTED, directory, founder.in(directory)));
      } else {
        scopes.add(new OpenScope(OpenScope.Kind.UNTRUSTED, directory, founder.ambient(directory)));
      }
    }
    for (JsonNode open : get("/api/bridge").path("data")) {
      scopes.add(
          new OpenScope(
              OpenScope.Kind.BRIDGE,
              Path.of(open.path("directory").asText()),
              new HostClient(host, token, "scope=" + segment(open.path("scope").asText()), "")));
    }
    return scopes;
  }

  public JsonNode get(String route) throws IOException {
    return read(authorized(route));
  }

  public JsonNode post(String route, JsonNode body) throws IOException {
    return read(send(route, Map.of(), Json.bytes(body)));
  }

  /**
   * Writes a POST on a connection of its own, so that a {@link ConnectException} means that nothing
   * was sent, and nothing else does.
   */
  public HttpURLConnection send(String route, Map<String, String> headers, byte[] json)
      throws IOException {
    HttpURLConnection connection = stream(route, headers);
    connection.setDoOutput(true);
    connection.setRequestProperty("Content-Type", "application/json");
    // In any other mode the JDK silently sends a POST again when the connection breaks.
    connection.setFixedLengthStreamingMode(json.length);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(json);
    }
    return connection;
  }

  /** Sends a DELETE, and waits for its response, whatever that says. */
  public void delete(String route, Map<String, String> headers) throws IOException {
    HttpURLConnection connection = stream(route, headers);
    connection.setRequestMethod("DELETE");
    body(connection);
  }

  /** A GET that has not been sent yet. */
  public HttpURLConnection stream(String route, Map<String, String> headers) throws IOException {
    HttpURLConnection connection = authorized(route);
    headers.forEach(connection::setRequestProperty);
    return connection;
  }

  /** The JSON of a response of any status; a missing node if it has no body. */
  public static JsonNode body(HttpURLConnection response) throws IOException {
    try (InputStream in =
        response.getResponseCode() < 400 ? response.getInputStream() : response.getErrorStream()) {
      return in == null ? MissingNode.getInstance() : Json.parse(in.readAllBytes());
    }
  }

  private HttpURLConnection authorized(String route) throws IOException {
    String query = scope.isEmpty() ? "" : (route.contains("?") ? "&" : "?") + scope + visitor;
    HttpURLConnection connection = open(route + query);
    connection.setRequestProperty("Authorization", "Bearer " + token.value());
    return connection;
  }

  private HttpURLConnection open(String route) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(host.url() + route).toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout((int) PROOF_WITHIN.toMillis());
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Connection", "close");
    return connection;
  }

  private static JsonNode read(HttpURLConnection connection) throws IOException {
    JsonNode body = body(connection);
    int status = connection.getResponseCode();
    if (status >= 400) {
      throw new CommandException(
          CommandException.FAILED, body.path("message").asText("The host answered HTTP " + status));
    }
    return body;
  }
}
