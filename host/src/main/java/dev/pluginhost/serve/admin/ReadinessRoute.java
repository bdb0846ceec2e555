package dev.pluginhost.serve.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.Projects;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Whether a load balancer should send agents here. A server that is down does not count: it would
 * be down for every replica, and its neighbours' tools would go with it.
 */
final class ReadinessRoute implements HttpRoute.Group {
  private final Projects projects;

  /** A project that opens later does not take the host out of service. */
  private volatile boolean started;

  @Inject
  ReadinessRoute(Projects projects) {
    this.projects = projects;
  }

  @Override
  public List<HttpRoute> routes() {
    return HttpRoute.probe("/health/ready", this::ready);
  }

  private CompletableFuture<?> ready(HttpCall call) {
    if (!started
        && projects.all().stream()
            .filter(Projects.Listed::trusted)
            .map(Projects.Listed::project)
            .allMatch(ReadinessRoute::canListTools)) {
      started = true;
    }
    if (projects.isStopping()) {
      respond(call, HttpStatus.SERVICE_UNAVAILABLE_503, "stopping");
    } else if (started) {
      respond(call, HttpStatus.OK_200, "ready");
    } else {
      respond(call, HttpStatus.SERVICE_UNAVAILABLE_503, "starting");
    }
    return completedFuture(null);
  }

  private static boolean canListTools(Project project) {
    return project.lastView().filter(ProjectView::settled).isPresent();
  }

  private static void respond(HttpCall call, int status, String state) {
    call.respond(status, Json.object().put("status", state));
  }
}
