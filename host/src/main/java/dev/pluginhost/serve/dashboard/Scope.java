package dev.pluginhost.serve.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.serve.activity.ScopeActivity;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import java.util.Optional;

/** The scope that a request is about. A page can name only open ones, since opening runs code. */
record Scope(Project project, ProjectView view) {
  /** The same on every replica. The kind tells two windows in one directory apart. */
  static String idOf(ScopeActivity scope) {
    String name = scope.kind() + " " + scope.project().directory();
    return Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 16);
  }

  static Scope in(HttpCall call, Activity activity) {
    String id = call.pathParameter("id").orElseThrow();
    return activity.scopes().stream()
        .filter(scope -> idOf(scope).equals(id))
        .map(ScopeActivity::project)
        .findFirst()
        .flatMap(project -> project.lastView().map(view -> new Scope(project, view)))
        .orElseThrow(() -> HttpError.notFound("This project is not open"));
  }

  ManagedServer serverIn(HttpCall call) {
    String name = call.pathParameter("server").orElseThrow();
    return Optional.ofNullable(view.servers().get(name))
        .orElseThrow(() -> HttpError.notFound("There is no server named \"" + name + "\""))
        .server();
  }

  Route toolIn(HttpCall call) {
    String name = call.pathParameter("tool").orElseThrow();
    return view.tables()
        .all()
        .find(name)
        .orElseThrow(() -> HttpError.notFound("The tool " + name + " is not offered now"));
  }
}
