package dev.pluginhost.serve.endpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Longs;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.Projects;
import dev.pluginhost.serve.http.Admission;
import dev.pluginhost.serve.http.HttpCall;
import dev.pluginhost.serve.http.HttpError;
import dev.pluginhost.serve.http.HttpRoute;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/** The route by which {@code attach.mjs} opens a {@link Link} for its agent. */
public final class LinkEndpoint implements HttpRoute.Group {
  /** The version is that of the frames, which {@code link.mjs} describes. */
  public static final String PROTOCOL = "plugin-host-link/1";

  private static final Pattern SESSION = Pattern.compile("[0-9a-f-]{36}");

  private final Projects projects;
  private final ProjectRequests requests;
  private final Visitors visitors;
  private final LinkHooks.Factory hooks;
  private final Link.Services services;

  @Inject
  LinkEndpoint(
      Projects projects,
      ProjectRequests requests,
      Visitors visitors,
      LinkHooks.Factory hooks,
      AgentProtocol protocol,
      Admission admission,
      Scheduler scheduler,
      Executor executor) {
    this.projects = projects;
    this.requests = requests;
    this.visitors = visitors;
    this.hooks = hooks;
    this.services = new Link.Services(protocol, admission, scheduler, executor);
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(HttpRoute.of("GET", "/api/link", this::open));
  }

  private CompletableFuture<?> open(HttpCall call) {
    Optional<String> name = call.query("session").filter(SESSION.asMatchPredicate());
    Optional<Path> directory = requests.directoryIn(call);
    if (name.isEmpty() || directory.isEmpty()) {
      throw HttpError.badRequest("A link needs a \"directory\", and a UUID as its \"session\"");
    }
    boolean resumed = call.query("resumed").isPresent();
    AgentSession session = new AgentSession(name.get(), Json.object(), resumed);
    Seat seat =
        new Seat(
            projects,
            visitors.of(call),
            () -> session.workspace.directory().orElse(directory.get()),
            services.executor());
    boolean adrift = requests.isAdrift(call);
    LinkHooks own = hooks.open(call.query("pid").map(Longs::tryParse).flatMap(ProcessHandle::of));
    call.upgrade(PROTOCOL, frames -> new Link(services, frames, session, seat, own, adrift));
    return completedFuture(null);
  }
}
