package dev.pluginhost.upstream.oauth;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.upstream.network.WebClient;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.StringRequestContent;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;

/** The blocking requests of OAuth, through the same proxies and trust as those of MCP. */
final class AuthHttp {
  static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_REDIRECTS = 5;

  /**
   * A response.
   *
   * @param json empty if the body is no JSON object
   */
  record Reply(URI url, int status, ObjectNode json) {
    boolean isSuccess() {
      return HttpStatus.isSuccess(status);
    }

    /** With the error of RFC 6749, if there is one. */
    String describe() {
      String said =
          Stream.of("error", "error_description")
              .flatMap(key -> Fields.text(json, key).stream())
              .collect(Collectors.joining(": "));
      return "%s answered HTTP %s%s"
          .formatted(
              Urls.withoutQuery(url),
              status,
              said.isEmpty() ? "" : " (" + Text.excerpt(Text.oneLine(said), 300) + ")");
    }
  }

  /** Decides whether a request may go to a URL. */
  @FunctionalInterface
  interface Guard {
    void check(URI url) throws IOException;
  }

  private final WebClient web;

  AuthHttp(WebClient web) {
    this.web = web;
  }

  /** Fetches a public document. With no credentials to lose, it follows any redirect. */
  Reply get(URI first, Guard guard) throws IOException {
    URI url = first;
    for (int redirects = 0; ; redirects++) {
      guard.check(url);
      ContentResponse response = send(url, request(HttpMethod.GET, url));
      Optional<URI> next = Urls.resolve(url, response.getHeaders().get(HttpHeader.LOCATION));
      if (!HttpStatus.isRedirection(response.getStatus())
          || next.isEmpty()
          || redirects == MAX_REDIRECTS) {
        return reply(url, response);
      }
      url = next.get();
    }
  }

  Reply post(HTTPRequest message) throws IOException {
    Map<String, String> headers = new HashMap<>();
    message.getHeaderMap().forEach((name, values) -> headers.put(name, String.join(", ", values)));
    return reply(message.getURI(), post(message.getURI(), headers, message.getBody()));
  }

  /** Follows a redirect only within the origin. */
  ContentResponse post(URI first, Map<String, String> headers, String body) throws IOException {
    URI url = first;
    for (int redirects = 0; ; redirects++) {
      ContentResponse response =
          send(
              url,
              request(HttpMethod.POST, url)
                  .headers(fields -> headers.forEach(fields::put))
                  .body(new StringRequestContent(body)));
      Optional<URI> next = Urls.withinOrigin(url, response.getHeaders().get(HttpHeader.LOCATION));
      boolean repeat =
          response.getStatus() == HttpStatus.TEMPORARY_REDIRECT_307
              || response.getStatus() == HttpStatus.PERMANENT_REDIRECT_308;
      if (!repeat || next.isEmpty() || redirects == MAX_REDIRECTS) {
        return response;
      }
      url = next.get();
    }
  }

  private Request request(HttpMethod method, URI url) throws IOException {
    return web.newRequest(method, url)
        .timeout(TIMEOUT.toSeconds(), SECONDS)
        .headers(fields -> fields.put(HttpHeader.ACCEPT, "application/json"));
  }

  private ContentResponse send(URI url, Request request) throws IOException {
    try {
      return new CompletableResponseListener(request, MAX_BYTES).send().get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the request was interrupted");
    } catch (ExecutionException e) {
      // That is how Jetty reports a body past the limit.
      String cause =
          Futures.unwrap(e) instanceof IllegalArgumentException
              ? "its answer is larger than the limit of " + (MAX_BYTES >> 20) + " MB"
              : WebClient.describe(Futures.unwrap(e));
      throw new IOException(
          "the request to %s%s failed: %s".formatted(Urls.withoutQuery(url), web.via(url), cause),
          e);
    }
  }

  private static Reply reply(URI url, ContentResponse response) {
    JsonNode body;
    try {
      body = Json.parse(response.getContent());
    } catch (IOException notJson) {
      body = Json.object();
    }
    return new Reply(
        url, response.getStatus(), body instanceof ObjectNode object ? object : Json.object());
  }
}
