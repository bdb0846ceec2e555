package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectException;
import dev.pluginhost.project.Projects;
import dev.pluginhost.project.Toolbox;
import dev.pluginhost.project.Visitor;
import dev.pluginhost.serve.http.Grant;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;

/** Finds the project that a request names, and keeps it open while the request lasts. */
public final class ProjectRequests {
  /** Finds a scope that is no project, if the request names one. Multibound. */
  public interface Finder {
    Optional<Project> find(HttpCall call);
  }

  private final Set<Finder> finders;
  private final Projects projects;
  private final Visitors visitors;
  private final Environment environment;

  @Inject
  ProjectRequests(
      Set<Finder> finders, Projects projects, Visitors visitors, Environment environment) {
    this.visitors = visitors;
    this.finders = finders;
    this.projects = projects;
    this.environment = environment;
  }

  /**
   * A handler that is given the request's project, and whose {@link ProjectException}s become
   * statuses.
   */
  public HttpRoute.Handler handler(BiFunction<HttpCall, Project, CompletableFuture<?>> handler) {
    return handler(call -> Optional.empty(), handler);
  }

  /** The same, where {@code workspace} may know an agent's folder better than its request does. */
  HttpRoute.Handler handler(
      Function<HttpCall, Optional<Path>> workspace,
      BiFunction<HttpCall, Project, CompletableFuture<?>> handler) {
    return call ->
        completedFuture(call)
            .thenCompose(same -> scopeOf(call, workspace.apply(call)))
            .thenCompose(project -> handler.apply(call, project))
            .exceptionallyCompose(
                failure -> CompletableFuture.failedFuture(asStatus(Futures.unwrap(failure), call)));
  }

  /** As much of {@code toolbox} as the request's token may use. */
  public Toolbox permitted(HttpCall call, Toolbox toolbox) {
    return call.grant().limits().map(limits -> toolbox.limitedTo(limits.tools())).orElse(toolbox);
  }

  /**
   * Runs {@code action} if, while the request lasts, the same request would come to be given
   * another project. A stream must end then, or its agent would hear of the wrong one.
   */
  void whenMisplaced(HttpCall call, Project project, Runnable action) {
    call.whenOver(watchPlacement(call, project, action)::cancel);
  }

  /** As {@link #whenMisplaced}, until it is cancelled. */
  public Cancellable watchPlacement(HttpCall call, Project project, Runnable action) {
    return isAmbient(call)
        ? projects.whenMisplaced(project, visitors.of(call), action)
        : Cancellable.NONE;
  }

  /** Whether the request comes from an agent in a folder that is nobody's project. */
  boolean isAdrift(HttpCall call) {
    Optional<Path> directory = isAmbient(call) ? directoryIn(call) : Optional.empty();
    try {
      return directory.isPresent()
          && (directory.get().getParent() == null
              || Files.isSameFile(directory.get(), visitors.of(call).environment().home()));
    } catch (IOException noHome) {
      return false;
    }
  }

  CompletableFuture<Project> scopeOf(HttpCall call, Optional<Path> workspace) {
    return workspace.isPresent() && isAmbient(call)
        ? during(call, projects.ambient(workspace.get(), visitors.of(call)))
        : scopeOf(call);
  }

  private static boolean isAmbient(HttpCall call) {
    return call.query("ambient").filter("true"::equals).isPresent()
        && call.grant().limits().isEmpty();
  }

  private CompletableFuture<Project> scopeOf(HttpCall call) {
    Optional<Grant.Limits> limits = call.grant().limits();
    if (limits.isPresent()) {
      return onlyProject(call, limits.get().project());
    }
    for (Finder finder : finders) {
      Optional<Project> scope = finder.find(call);
      if (scope.isPresent()) {
        return completedFuture(scope.get());
      }
    }
    return projectOf(call);
  }

  private CompletableFuture<Project> projectOf(HttpCall call) {
    Optional<Path> directory = directoryIn(call);
    if (directory.isEmpty()) {
      return completedFuture(projects.own());
    }
    Visitor visitor = visitors.of(call);

    return during(
        call,
        isAmbient(call)
            ? projects.ambient(directory.get(), visitor)
            : projects.named(directory.get(), visitor));
  }

  /** Never an ambient one, which would be without the project's own rules and hooks. */
  private CompletableFuture<Project> onlyProject(HttpCall call, Path own) {
    if (call.query("scope").isPresent()
        || directoryIn(call).filter(named -> !isSameFolder(named, own)).isPresent()) {
      throw HttpError.forbidden("This token is limited to another project");
    }
    return during(call, projects.named(own, visitors.host()));
  }

  Optional<Path> directoryIn(HttpCall call) {
    try {
      return call.query("directory")
          .or(() -> call.query("location[directory]"))
          .filter(path -> !path.isEmpty())
          .map(path -> environment.resolve(environment.directory(), path));
    } catch (InvalidPathException e) {
      throw HttpError.badRequest("The directory is not a path: " + e.getReason());
    }
  }

  /** By name alone: a limited token must not learn what exists, or make the host visit a share. */
  private static boolean isSameFolder(Path named, Path own) {
    return named.normalize().equals(own);
  }

  private static CompletableFuture<Project> during(
      HttpCall call, CompletableFuture<Projects.Use> opening) {
    return opening.thenApply(
        use -> {
          call.whenOver(use::close);
          return use.project();
        });
  }

  private static Throwable asStatus(Throwable failure, HttpCall call) {
    if (!(failure instanceof ProjectException refusal)) {
      return failure;
    }
    String message = Text.of(refusal);
    return switch (refusal.kind()) {
      case BAD_REQUEST -> HttpError.badRequest(message);
      case UNAVAILABLE ->
          new HttpError(HttpStatus.SERVICE_UNAVAILABLE_503, "ServiceUnavailableError", message);
      case NO_SUCH_SERVER ->
          new HttpError(
              HttpStatus.NOT_FOUND_404,
              Json.object()
                  .put("_tag", "McpServerNotFoundError")
                  .put("server", call.pathParameter("server").orElse(""))
                  .put("message", message));
    };
  }
}
