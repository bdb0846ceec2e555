package dev.pluginhost.testing;

import com.google.inject.Binder;
import com.google.inject.Key;
import com.google.inject.Module;
import com.google.inject.Provider;
import dev.pluginhost.serve.http.HttpRoute;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;

/** Given to a host as a module, it tells every route that the host has. */
public final class RouteTable implements Module {
  private Provider<Set<HttpRoute.Group>> groups;

  @Override
  public void configure(Binder binder) {
    groups = binder.getProvider(new Key<Set<HttpRoute.Group>>() {});
  }

  public List<HttpRoute> routes() {
    return groups.get().stream().flatMap(group -> group.routes().stream()).toList();
  }

  /** Each route, as "METHOD path", that answers {@code token} with neither 401 nor 403. */
  public List<String> admitting(RunningHost host, String token) {
    return routes().stream()
        .filter(route -> !List.of(401, 403).contains(statusOf(route, host, token)))
        .map(route -> route.method() + " " + route.path())
        .toList();
  }

  private static int statusOf(HttpRoute route, RunningHost host, String token) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(host.url() + route.path().replaceAll("\\{\\w+}", "a")))
            .method(route.method(), HttpRequest.BodyPublishers.noBody())
            .header("Authorization", "Bearer " + token)
            .build();
    return TestFiles.unchecked(
        () -> {
          var response = RunningHost.HTTP.send(request, HttpResponse.BodyHandlers.ofInputStream());
          response.body().close();
          return response.statusCode();
        });
  }
}
