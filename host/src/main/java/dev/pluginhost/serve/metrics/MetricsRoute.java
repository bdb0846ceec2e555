package dev.pluginhost.serve.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpStatus;

/** {@code GET /metrics}. */
final class MetricsRoute implements HttpRoute.Group {
  private static final String TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8";

  private final Activity activity;
  private final Executor executor;

  @Inject
  MetricsRoute(Activity activity, Executor executor) {
    this.activity = activity;
    this.executor = executor;
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(new HttpRoute("GET", "/metrics", Audience.MONITORING, this::scrape));
  }

  private CompletableFuture<?> scrape(HttpCall call) {
    return CompletableFuture.supplyAsync(() -> Scrape.of(activity.scopes()), executor)
        .thenAccept(text -> call.respond(HttpStatus.OK_200, TEXT_FORMAT, text.getBytes(UTF_8)));
  }
}
