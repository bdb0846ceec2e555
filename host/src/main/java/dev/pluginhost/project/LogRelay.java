package dev.pluginhost.project;

import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.SerialQueue;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.upstream.supervisor.Interest;
import dev.pluginhost.upstream.supervisor.ManagedServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Keeps one agent's log level with every server of an endpoint, those that come later included. */
final class LogRelay implements Cancellable {
  private final Project project;
  private final Selection selection;
  private final Interest interest;
  private final SerialQueue queue = new SerialQueue();
  private final Map<ManagedServer, Cancellable> kept = new HashMap<>();
  private Cancellable subscription = Cancellable.NONE;
  private boolean cancelled;

  LogRelay(Project project, Selection selection, Interest interest) {
    this.project = project;
    this.selection = selection;
    this.interest = interest;
  }

  /** Completes when the servers that are connected have been told. It wakes no other. */
  CompletableFuture<Void> start(ProjectView view) {
    List<CataloguedServer.View> servers = new Library(view, selection).servers();
    return CompletableFuture.runAsync(
            () -> {
              subscription =
                  cancelled
                      ? Cancellable.NONE
                      : project.subscribe(
                          () -> queue.execute(() -> project.lastView().ifPresent(this::follow)));
              follow(view);
            },
            queue)
        .thenCompose(
            following ->
                CompletableFuture.allOf(
                    servers.stream()
                        .map(server -> server.server().confirmIfConnected(interest))
                        .toArray(CompletableFuture<?>[]::new)));
  }

  @Override
  public void cancel() {
    queue.execute(
        () -> {
          cancelled = true;
          subscription.cancel();
          kept.values().forEach(Cancellable::cancel);
        });
  }

  private void follow(ProjectView view) {
    if (!cancelled) {
      Set<ManagedServer> present =
          new Library(view, selection)
              .servers().stream().map(CataloguedServer.View::server).collect(Collectors.toSet());
      kept.keySet().retainAll(present);
      present.forEach(server -> kept.computeIfAbsent(server, added -> added.keep(interest)));
    }
  }
}
