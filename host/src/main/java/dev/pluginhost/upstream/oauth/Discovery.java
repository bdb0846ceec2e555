package dev.pluginhost.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.protocol.message.JsonRpc;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** Finds a server's authorization server, by RFC 9728 and then RFC 8414 or OpenID Connect. */
final class Discovery {
  private static final String RESOURCE = "/.well-known/oauth-protected-resource";
  private static final String OAUTH = "/.well-known/oauth-authorization-server";
  private static final String OPENID = "/.well-known/openid-configuration";

  private final AuthHttp http;
  private final Endpoint.Remote server;
  private final Optional<URI> configured;

  Discovery(AuthHttp http, Endpoint.Remote server) {
    this.http = http;
    this.server = server;
    this.configured = OAuthSettings.of(server).authServerMetadataUrl();
  }

  /** Draws a challenge with a request that has no token and changes nothing. */
  Challenge probe() {
    Map<String, String> headers = new HashMap<>(server.headers());
    headers.put("Content-Type", "application/json");
    headers.put("Accept", "application/json, text/event-stream");
    String request = JsonRpc.request(0, "tools/list", Json.object()).toString();
    try {
      return Challenge.in(http.post(server.url(), headers, request).getHeaders());
    } catch (IOException longAnswerOrNone) {
      // The well-known documents remain, and fetching them reports a server that is down.
      return Challenge.NONE;
    }
  }

  Authority discover(Challenge challenge) throws IOException {
    Optional<AuthHttp.Reply> described = firstOf(resourceDocuments(challenge));
    JsonNode resource = described.map(AuthHttp.Reply::json).orElseGet(Json::object);
    URI identifier =
        described.isPresent()
            ? identifier(described.get())
            : URI.create(Urls.withoutQuery(server.url()));
    // In 2025-03-26 there was no such document, and a server was its own authorization server.
    Optional<String> named = Fields.texts(resource, "authorization_servers").stream().findFirst();
    URI issuer = webAddress(named.orElse(Urls.origin(server.url())));
    Optional<AuthHttp.Reply> found =
        firstOf(configured.map(List::of).orElseGet(() -> issuerDocuments(issuer)));
    if (found.isEmpty() && (named.isPresent() || configured.isPresent())) {
      throw new IOException(
          "no authorization server metadata was found for "
              + Urls.withoutQuery(configured.orElse(issuer))
              + "; \"oauth.auth_server_metadata_url\" can say where it is");
    }
    JsonNode metadata = found.isPresent() ? checked(found.get(), issuer) : defaults(issuer);
    return new Authority(
        identifier,
        Fields.texts(resource, "scopes_supported"),
        metadata.path("issuer").asText(),
        endpoint(metadata, "authorization_endpoint"),
        endpoint(metadata, "token_endpoint"),
        Fields.text(metadata, "registration_endpoint").isPresent()
            ? Optional.of(endpoint(metadata, "registration_endpoint"))
            : Optional.empty(),
        metadata);
  }

  private List<URI> resourceDocuments(Challenge challenge) {
    String origin = Urls.origin(server.url());
    return Stream.concat(
            challenge.resourceMetadata().flatMap(url -> Urls.resolve(server.url(), url)).stream(),
            Stream.of(origin + RESOURCE + path(server.url()), origin + RESOURCE).map(URI::create))
        .distinct()
        .toList();
  }

  private static List<URI> issuerDocuments(URI issuer) {
    String origin = Urls.origin(issuer);
    String path = path(issuer);
    return Stream.of(origin + OAUTH + path, origin + OPENID + path, origin + path + OPENID)
        .map(URI::create)
        .distinct()
        .toList();
  }

  /** An outage is no absence: taking it for one would lead the user to the wrong server. */
  private Optional<AuthHttp.Reply> firstOf(List<URI> documents) throws IOException {
    Optional<AuthHttp.Reply> outage = Optional.empty();
    for (URI url : documents) {
      AuthHttp.Reply reply = http.get(url, this::checkDocument);
      if (reply.isSuccess() && !reply.json().isEmpty()) {
        return Optional.of(reply);
      }
      if (HttpStatus.isServerError(reply.status())
          || reply.status() == HttpStatus.TOO_MANY_REQUESTS_429) {
        outage = Optional.of(reply);
      }
    }
    if (outage.isPresent()) {
      throw new IOException(outage.get().describe());
    }
    return Optional.empty();
  }

  /** A server that could name another's identifier would be handed tokens that work there. */
  private URI identifier(AuthHttp.Reply document) throws IOException {
    String claimed = document.json().path("resource").asText();
    return Urls.parse(claimed)
        .filter(url -> url.getRawFragment() == null)
        .filter(url -> Urls.origin(url).equals(Urls.origin(server.url())))
        .filter(url -> (path(server.url()) + "/").startsWith(path(url) + "/"))
        .orElseThrow(
            () ->
                new IOException(
                    "%s describes the resource \"%s\", which is not %s; if both are one server, make the first the entry's \"url\""
                        .formatted(
                            Urls.withoutQuery(document.url()),
                            claimed,
                            Urls.withoutQuery(server.url()))));
  }

  /** A document that the user has named is taken at its word. */
  private JsonNode checked(AuthHttp.Reply document, URI issuer) throws IOException {
    JsonNode metadata = document.json();
    String where = Urls.withoutQuery(document.url());
    String claimed =
        Fields.text(metadata, "issuer")
            .orElseThrow(() -> new IOException(where + " names no issuer"));
    // URL libraries add a slash to a bare origin, and both spellings have the same document.
    boolean same =
        claimed.equals(issuer.toString())
            || (path(issuer).isEmpty() && trimSlash(claimed).equals(trimSlash(issuer.toString())));
    if (!same && configured.isEmpty()) {
      throw new IOException(
          "%s names the issuer \"%s\" instead of \"%s\"; if that is right, set \"oauth.auth_server_metadata_url\""
              .formatted(where, claimed, issuer));
    }
    List<String> methods = Fields.texts(metadata, "code_challenge_methods_supported");
    if (!methods.contains("S256") && !(methods.isEmpty() && configured.isPresent())) {
      throw new IOException(
          where
              + " does not offer PKCE with S256, which MCP requires"
              + (methods.isEmpty()
                  ? "; if it has that all the same, set \"oauth.auth_server_metadata_url\" to that URL"
                  : ""));
    }
    return metadata;
  }

  private static JsonNode defaults(URI origin) {
    return Json.object()
        .put("issuer", origin.toString())
        .put("authorization_endpoint", origin + "/authorize")
        .put("token_endpoint", origin + "/token")
        .put("registration_endpoint", origin + "/register");
  }

  private URI endpoint(JsonNode metadata, String key) throws IOException {
    URI url =
        webAddress(
            Fields.text(metadata, key)
                .orElseThrow(() -> new IOException("the authorization server has no " + key)));
    checkSafe(url);
    return url;
  }

  private void checkDocument(URI url) throws IOException {
    if (!Urls.origin(url).equals(Urls.origin(server.url()))) {
      checkSafe(url);
    }
  }

  /** Only the user, or a server on this machine, may point the host at this machine. */
  private void checkSafe(URI url) throws IOException {
    if (Urls.isLoopback(url)) {
      if (!Urls.isLoopback(server.url()) && configured.filter(Urls::isLoopback).isEmpty()) {
        throw new IOException(
            "a remote server's login cannot be at "
                + Urls.origin(url)
                + ", unless \"oauth.auth_server_metadata_url\" points there");
      }
    } else if (!Urls.isSecure(url)) {
      throw new IOException(
          "a login needs https, and "
              + Urls.origin(url)
              + " has none; a token that you have got yourself can go in the entry's \"headers\"");
    }
  }

  private static URI webAddress(String text) throws IOException {
    return Urls.parse(text)
        .orElseThrow(
            () -> new IOException("the metadata names \"" + text + "\", which is no web address"));
  }

  private static String path(URI url) {
    return trimSlash(url.getRawPath());
  }

  private static String trimSlash(String text) {
    return CharMatcher.is('/').trimTrailingFrom(text);
  }
}
