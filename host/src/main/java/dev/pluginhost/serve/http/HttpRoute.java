package dev.pluginhost.serve.http;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One method on one path.
 *
 * @param path in which a segment in braces stands for any one
 * @param quick whether its handler may run on the thread that reads every socket
 */
public record HttpRoute(
    String method, String path, Audience audience, Handler handler, boolean quick) {
  public HttpRoute(String method, String path, Audience audience, Handler handler) {
    this(method, path, audience, handler, false);
  }

  /** A route for the admin token alone. */
  public static HttpRoute of(String method, String path, Handler handler) {
    return new HttpRoute(method, path, Audience.ADMIN, handler);
  }

  /** The routes of a health check, which needs no token. Some checkers ask by {@code HEAD}. */
  public static List<HttpRoute> probe(String path, Handler handler) {
    return List.of(
        new HttpRoute("GET", path, Audience.ANYONE, handler),
        new HttpRoute("HEAD", path, Audience.ANYONE, handler));
  }

  /** The same route, open to limited tokens too. Its handler must apply their limits. */
  public HttpRoute forAgents() {
    return new HttpRoute(method, path, Audience.AGENTS, handler, quick);
  }

  /** The same route, spared a change of threads. Its handler must never wait. */
  public HttpRoute asQuick() {
    return new HttpRoute(method, path, audience, handler, true);
  }

  /** Serves a request without blocking. */
  @FunctionalInterface
  public interface Handler {
    /** It must respond, or fail; with an {@link HttpError} to choose the status. */
    CompletableFuture<?> handle(HttpCall call);
  }

  /**
   * Told of each request that has shown the token. It may throw an {@link HttpError}. Multibound.
   */
  public interface Observer {
    void began(String method, HttpCall call);
  }

  /** Routes that belong together. A module adds its own to the multibound set. */
  public interface Group {
    List<HttpRoute> routes();
  }
}
