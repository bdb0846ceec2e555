package dev.pluginhost.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.masking.MaskedLogger;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Checks each request, hands it to its route, and turns a failure into a response. */
final class Router extends Handler.Abstract.NonBlocking {
  private static final Logger log = MaskedLogger.of(Router.class);
  private static final Splitter SEGMENTS = Splitter.on('/').omitEmptyStrings();

  /** Parsing more than this would hold up other connections. */
  private static final int MAX_QUICK_BYTES = 64 << 10;

  private record Compiled(HttpRoute route, List<String> segments) {}

  private final AccessGuard guard;
  private final Backlog backlog;
  private final Intake intake = new Intake();
  private final Set<HttpRoute.Observer> observers;
  private final List<Compiled> routes;

  Router(
      AccessGuard guard,
      Set<HttpRoute.Group> groups,
      Set<HttpRoute.Observer> observers,
      Backlog backlog) {
    this.backlog = backlog;
    this.observers = observers;
    this.guard = guard;
    routes =
        groups.stream()
            .flatMap(group -> group.routes().stream())
            .map(route -> new Compiled(route, SEGMENTS.splitToList(route.path())))
            .toList();
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    // A request that waits for a server is not idle; its own deadline ends it.
    request.addIdleTimeoutListener(timeout -> false);
    HttpCall call = new HttpCall(request, response, done, backlog, intake);
    // Split before decoding, since a server's name may hold a slash.
    List<String> path = SEGMENTS.splitToList(request.getHttpURI().getPath());
    Compiled found = find(request.getMethod(), path);
    if (found != null && found.route().quick() && isQuick(request, call)) {
      serve(found, path, call);
    } else {
      request.getContext().execute(() -> serve(found, path, call));
    }
    return true;
  }

  /** To find a named token, or the directory that a query names, reads the disk. */
  private boolean isQuick(Request request, HttpCall call) {
    return request.getLength() >= 0
        && request.getLength() <= MAX_QUICK_BYTES
        && request.getHttpURI().getQuery() == null
        && guard.isAdmin(call);
  }

  private @Nullable Compiled find(String method, List<String> path) {
    for (Compiled candidate : routes) {
      if (candidate.route().method().equals(method) && matches(candidate.segments(), path)) {
        return candidate;
      }
    }
    return null;
  }

  private void serve(@Nullable Compiled found, List<String> path, HttpCall call) {
    try {
      guard.checkOrigin(call);
      if (found == null) {
        throw refusal(path, call);
      }
      HttpRoute route = found.route();
      if (route.audience() != Audience.ANYONE) {
        call.setGrant(guard.admit(call, route));
        observers.forEach(observer -> observer.began(route.method(), call));
      }
      call.setPathParameters(parameters(found.segments(), path));
      Futures.whenDone(route.handler().handle(call), handled -> {}, failure -> fail(call, failure));
    } catch (RuntimeException e) {
      fail(call, e);
    }
  }

  /** Only somebody with a token learns which routes there are. */
  private HttpError refusal(List<String> path, HttpCall call) {
    call.setGrant(guard.identify(call));
    String allowed =
        routes.stream()
            .filter(other -> matches(other.segments(), path))
            .map(other -> other.route().method())
            .collect(joining(", "));
    if (allowed.isEmpty()) {
      return HttpError.notFound("There is no such route");
    }
    call.setHeader("Allow", allowed);
    return new HttpError(
        HttpStatus.METHOD_NOT_ALLOWED_405, "InvalidRequestError", "This route takes " + allowed);
  }

  private static boolean matches(List<String> pattern, List<String> path) {
    boolean matches = pattern.size() == path.size();
    for (int i = 0; matches && i < path.size(); i++) {
      matches = pattern.get(i).startsWith("{") || pattern.get(i).equals(path.get(i));
    }
    return matches;
  }

  private static Map<String, String> parameters(List<String> pattern, List<String> path) {
    Map<String, String> parameters = new HashMap<>();
    for (int i = 0; i < pattern.size(); i++) {
      String segment = pattern.get(i);
      if (segment.startsWith("{")) {
        parameters.put(
            segment.substring(1, segment.length() - 1),
            URLDecoder.decode(path.get(i).replace("+", "%2B"), UTF_8));
      }
    }
    return parameters;
  }

  private static void fail(HttpCall call, Throwable failure) {
    if (failure instanceof HttpError error) {
      call.respond(error.status(), error.body());
    } else {
      log.error("A request failed", failure);
      fail(
          call,
          new HttpError(
              HttpStatus.INTERNAL_SERVER_ERROR_500,
              "UnknownError",
              "The host failed; its log has the details"));
    }
  }
}
