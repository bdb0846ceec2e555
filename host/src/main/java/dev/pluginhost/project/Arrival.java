package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.config.Launch;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.TrackedCaller;
import dev.pluginhost.protocol.call.Undelivered;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A request that has come, and is not routed yet. Its deadline counts from now, but how long that
 * is depends on the server that it turns out to be for.
 */
public final class Arrival {
  private final Project project;
  private final Selection selection;
  private final Caller caller;
  private final Duration time;

  public Arrival(Project project, Caller caller) {
    this(project, Selection.ALL, caller);
  }

  Arrival(Project project, Selection selection, Caller caller) {
    this.selection = selection;
    this.project = project;
    this.caller = caller;
    this.time = project.scheduler().elapsed();
  }

  /** The caller with the deadline of the tool of this name, which the host need not have. */
  public Caller forTool(String name, ProjectView view) {
    return new TrackedCaller(caller, deadline(namedBy(name, view)));
  }

  /** The caller with the deadline of this tool or prompt: its server's, or the project's. */
  Caller forItem(ToolId id, ProjectView view) {
    return id.fromPlugin()
        ? new TrackedCaller(caller, deadline(Optional.empty()))
        : forServer(view.server(id.owner()));
  }

  Caller forServer(CataloguedServer.View server) {
    Deadline deadline = deadline(Optional.of(server));
    return selection.server().isPresent()
        ? new TrackedCaller(caller, deadline)
        : TrackedCaller.naming(server.name(), caller, deadline);
  }

  Deadline deadline(Optional<CataloguedServer.View> server) {
    return server
        .flatMap(known -> known.server().snapshot().launch())
        .map(Launch::settings)
        .orElseGet(project::settings)
        .deadline(project.scheduler(), time);
  }

  /**
   * Goes on once the project is {@code ready} to route the request, if that is in time. Meanwhile
   * the endpoint, or the name in {@code params}, tells whose deadline applies.
   */
  CompletableFuture<Reply> once(
      CompletableFuture<ProjectView> ready,
      String method,
      ObjectNode params,
      Function<ProjectView, CompletableFuture<Reply>> route) {
    if (ready.isDone()) {
      return Futures.then(ready, route);
    }
    return Futures.then(
        project.view(),
        early -> {
          Deadline deadline =
              deadline(
                  selection.server().isPresent()
                      ? selection.servers(early.servers()).stream().findAny()
                      : namedBy(params.path("name").asText(), early));
          return Futures.then(
              deadline.limit(Futures.map(ready, Optional::of), Optional::<ProjectView>empty),
              view ->
                  view.isPresent()
                      ? route.apply(view.get())
                      : completedFuture(
                          Undelivered.NOT_RUN.reply(
                              method.equals("tools/call"),
                              deadline.missed("waiting for " + early.plugins().awaited()))));
        });
  }

  private static Optional<CataloguedServer.View> namedBy(String name, ProjectView view) {
    return view.servers().values().stream()
        .filter(server -> name.startsWith(ToolId.prefixOf(server.name())))
        .max(Comparator.comparing(server -> server.name().length()));
  }
}
