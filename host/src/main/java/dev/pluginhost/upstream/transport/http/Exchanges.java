package dev.pluginhost.upstream.transport.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pluginhost.api.transport.Endpoint;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.base.platform.Urls;
import dev.pluginhost.upstream.network.WebClient;
import dev.pluginhost.upstream.oauth.Authorizer;
import dev.pluginhost.upstream.oauth.Challenge;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;

/**
 * The HTTP requests of one connection. They have sockets of their own, so a dead one is never
 * inherited. A request is repeated only after a 401, a 307 or a 308, which say that it was not
 * acted on, and not if it was answered all the same.
 */
final class Exchanges {
  static final String EVENT_STREAM = "text/event-stream";
  static final String CLOSED = "the host closed the connection";
  private static final int MAX_REDIRECTS = 5;

  /** Hears a successful response while it arrives. */
  interface Reader extends EventStreamParser.Sink {
    default void onHeaders(HttpFields headers, boolean isEventStream) {}
  }

  /**
   * A request, which may be made more than once.
   *
   * @param isSettledBy whether a response forbids that
   */
  private record Plan(
      HttpMethod method,
      Map<String, String> headers,
      String accept,
      UnaryOperator<Request> finish,
      Reader reader,
      Predicate<Exchange> isSettledBy) {}

  final Cookies cookies;

  private final WebClient web;
  private final Authorizer authorizer;
  private final Scheduler scheduler;
  private final Endpoint.Remote endpoint;
  private final Set<Request> open = ConcurrentHashMap.newKeySet();
  private final Set<Runnable> onClose = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Exchanges(
      WebClient web,
      Authorizer authorizer,
      Scheduler scheduler,
      Endpoint.Remote endpoint,
      Cookies cookies) {
    this.cookies = cookies;
    this.web = web;
    this.authorizer = authorizer;
    this.scheduler = scheduler;
    this.endpoint = endpoint;
  }

  CompletableFuture<Exchange> post(
      URI url, Map<String, String> headers, Posted message, Reader reader) {
    return authorized(
        url,
        new Plan(
            HttpMethod.POST,
            headers,
            "application/json, " + EVENT_STREAM,
            request -> request.body(new BytesRequestContent("application/json", message.bytes)),
            reader,
            exchange ->
                exchange instanceof Exchange.Completed response
                    && message.answerIn(response).isPresent()
                    && !message.isHarmless()));
  }

  CompletableFuture<Exchange> listen(URI url, Map<String, String> headers, Reader reader) {
    return authorized(
        url,
        new Plan(
            HttpMethod.GET, headers, EVENT_STREAM, request -> request, reader, exchange -> false));
  }

  /** The goodbye, which may follow {@link #close}, and is not worth a renewal of the login. */
  CompletableFuture<Exchange> delete(URI url, Map<String, String> headers) {
    Plan plan =
        new Plan(
            HttpMethod.DELETE,
            headers,
            "*/*",
            request -> request.timeout(1, SECONDS),
            (name, data) -> {},
            exchange -> false);
    return send(url, plan, authorizer.storedToken(endpoint), 0);
  }

  /** Aborts the open requests, and those that still wait for a token. */
  void close() {
    closed = true;
    List.copyOf(open).forEach(Exchanges::abort);
    List.copyOf(onClose).forEach(Runnable::run);
  }

  /** For work that waits between requests. In a race with {@link #close}, it may run twice. */
  Cancellable whenClosed(Runnable action) {
    onClose.add(action);
    if (closed) {
      action.run();
    }
    return () -> onClose.remove(action);
  }

  boolean isClosed() {
    return closed;
  }

  private CompletableFuture<Exchange> authorized(URI url, Plan plan) {
    return withToken(
        authorizer.token(endpoint),
        token ->
            Futures.then(
                send(url, plan, token, 0),
                exchange ->
                    hasStatus(exchange, HttpStatus.UNAUTHORIZED_401)
                        ? afterRefusal(url, plan, token, exchange)
                        : completedFuture(explained(exchange))));
  }

  /** A call that was answered is not repeated, but the next one needs a good token too. */
  private CompletableFuture<Exchange> afterRefusal(
      URI url, Plan plan, Optional<String> refused, Exchange refusal) {
    CompletableFuture<Optional<String>> renewed = authorizer.replace(endpoint, refused);
    return plan.isSettledBy.test(refusal)
        ? renewed.handle(
            (token, failure) -> failure == null && token.isEmpty() ? explained(refusal) : refusal)
        : withToken(renewed, token -> again(url, plan, token, refusal));
  }

  private CompletableFuture<Exchange> again(
      URI url, Plan plan, Optional<String> token, Exchange refusal) {
    if (token.isEmpty()) {
      return completedFuture(explained(refusal));
    }
    return Futures.map(
        send(url, plan, token, 0),
        exchange -> {
          if (hasStatus(exchange, HttpStatus.UNAUTHORIZED_401)) {
            authorizer.refusedAgain(token.get());
          }
          return explained(exchange);
        });
  }

  private static CompletableFuture<Exchange> withToken(
      CompletableFuture<Optional<String>> token,
      Function<Optional<String>, CompletableFuture<Exchange>> request) {
    return Futures.then(
        token.handle((value, failure) -> Optional.ofNullable(failure)),
        failure ->
            failure.isEmpty()
                ? request.apply(token.join())
                : completedFuture(
                    new Exchange.Unreached(
                        "the login could not be renewed: "
                            + Text.of(Futures.unwrap(failure.get())))));
  }

  /** Turns a refusal of the credentials into what the user can do about it. */
  private Exchange explained(Exchange exchange) {
    boolean forbidden = hasStatus(exchange, HttpStatus.FORBIDDEN_403);
    if (!forbidden && !hasStatus(exchange, HttpStatus.UNAUTHORIZED_401)) {
      return exchange;
    }
    Exchange.Completed response = (Exchange.Completed) exchange;
    Challenge challenge = Challenge.in(response.headers());
    return forbidden && !challenge.insufficientScope()
        ? exchange
        : new Exchange.Denied(
            response.reason() + "; " + authorizer.advise(endpoint, challenge), forbidden, response);
  }

  private static boolean hasStatus(Exchange exchange, int status) {
    return exchange instanceof Exchange.Completed response && response.status() == status;
  }

  private CompletableFuture<Exchange> send(
      URI url, Plan plan, Optional<String> token, int redirects) {
    Request request;
    try {
      request = build(url, plan, token);
    } catch (IOException e) {
      return completedFuture(new Exchange.Unreached(Text.of(e)));
    }
    open.add(request);
    if (closed && plan.method != HttpMethod.DELETE) {
      open.remove(request);
      return completedFuture(new Exchange.Unreached(CLOSED));
    }
    Reception reception =
        new Reception(
            plan.reader,
            plan.method == HttpMethod.GET,
            () -> endpoint + " was not reached" + web.via(url),
            scheduler);
    Futures.whenDone(reception.exchange, () -> open.remove(request));
    Futures.whenCancelled(reception.exchange, () -> abort(request));
    request
        .onRequestBegin(begun -> reception.onRequestBegun())
        .onRequestCommit(committed -> reception.onRequestCommitted())
        .onResponseHeaders(response -> cookies.keep(response.getHeaders()))
        .send(reception);
    return Futures.then(
        reception.exchange,
        exchange ->
            redirect(url, plan.method, exchange)
                .filter(target -> redirects < MAX_REDIRECTS && !plan.isSettledBy.test(exchange))
                .map(target -> send(target, plan, token, redirects + 1))
                .orElse(completedFuture(exchange)));
  }

  private Request build(URI url, Plan plan, Optional<String> token) throws IOException {
    return plan.finish
        .apply(web.newRequest(plan.method, url))
        .tag(this)
        .headers(
            fields -> {
              token
                  .map(value -> "Bearer " + value)
                  .or(() -> Urls.basicCredentials(endpoint.url()))
                  .ifPresent(value -> fields.put(HttpHeader.AUTHORIZATION, value));
              endpoint.headers().forEach(fields::put);
              plan.headers.forEach(fields::put);
              fields.put(HttpHeader.ACCEPT, plan.accept);
              cookies.addTo(fields, url);
            });
  }

  /** Only 307 and 308 say that a POST was not acted on and should be made again as it is. */
  private static Optional<URI> redirect(URI from, HttpMethod method, Exchange exchange) {
    return exchange instanceof Exchange.Completed response
            && (response.status() == HttpStatus.TEMPORARY_REDIRECT_307
                || response.status() == HttpStatus.PERMANENT_REDIRECT_308
                || (method == HttpMethod.GET && HttpStatus.isRedirection(response.status())))
        ? Urls.redirect(from, response.headers().get(HttpHeader.LOCATION))
        : Optional.empty();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The request's own listener hears the result.
  private static void abort(Request request) {
    request.abort(new IOException(CLOSED));
  }
}
