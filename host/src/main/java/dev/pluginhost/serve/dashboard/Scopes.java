package dev.pluginhost.serve.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.serve.activity.ScopeActivity;
import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** How the page names a scope. It can name only open ones, since opening one runs its code. */
final class Scopes {
  static final String PATH = "/api/dashboard/scopes/{id}";

  private final Activity activity;

  @Inject
  Scopes(Activity activity) {
    this.activity = activity;
  }

  /** The same on every replica. The kind tells two windows in one directory apart. */
  static String idOf(ScopeActivity scope) {
    String name = scope.kind() + " " + scope.project().directory();
    return Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 16);
  }

  /** A route beneath {@link #PATH}, whose handler is given the scope's latest view. */
  HttpRoute route(String method, String path, Handler handler) {
    return new HttpRoute(
        method,
        PATH + path,
        Audience.DASHBOARD,
        call -> {
          Project project = named(call);
          return handler.handle(call, project, project.lastView().orElseThrow(Scopes::closed));
        });
  }

  /** Serves a request about one scope. */
  interface Handler {
    CompletableFuture<?> handle(HttpCall call, Project project, ProjectView view);
  }

  /** The server that the request's path names. */
  static CataloguedServer.View serverIn(HttpCall call, ProjectView view) {
    String name = call.pathParameter("server").orElseThrow();
    return Optional.ofNullable(view.servers().get(name))
        .orElseThrow(() -> HttpError.notFound("There is no server named \"" + name + "\""));
  }

  private Project named(HttpCall call) {
    String id = call.pathParameter("id").orElseThrow();
    return activity.scopes().stream()
        .filter(scope -> idOf(scope).equals(id))
        .map(ScopeActivity::project)
        .findFirst()
        .orElseThrow(Scopes::closed);
  }

  private static HttpError closed() {
    return HttpError.notFound("This project is not open");
  }
}
