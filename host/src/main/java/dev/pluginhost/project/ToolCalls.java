package dev.pluginhost.project;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.project.catalogue.CataloguedServer;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Deadline;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.JsonRpc;
import dev.pluginhost.protocol.message.ListKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Finds the tool that a call names, and runs it. */
record ToolCalls(Project project, Selection selection) {
  CompletableFuture<Reply> call(ObjectNode params, Caller caller) {
    String name = params.path("name").asText();
    Arrival arrival = new Arrival(project, selection, caller);
    CompletableFuture<ProjectView> ready =
        project
            .lastView()
            .filter(view -> canRoute(view, name))
            .map(CompletableFuture::completedFuture)
            .orElseGet(
                () ->
                    project.viewWhen(
                        view -> canRoute(view, name) || !view.contributions().loading()));
    return arrival.once(
        ready,
        "tools/call",
        params,
        view ->
            find(view, name)
                .map(route -> run(route, view, params, arrival))
                .orElseGet(() -> callUnlisted(view, params, arrival)));
  }

  static Reply unknown(String name) {
    return Reply.fault(JsonRpc.INVALID_PARAMS, "Unknown tool: " + name);
  }

  private CompletableFuture<Reply> run(
      Route route, ProjectView view, ObjectNode params, Arrival arrival) {
    return selection.admits(route.id().openCodeName())
        ? project.run(route, params, arrival.forItem(route.id(), view), view)
        : completedFuture(unknown(params.path("name").asText()));
  }

  /** The tool may belong to a server that has never been reached. Reach it now, and look again. */
  private CompletableFuture<Reply> callUnlisted(
      ProjectView view, ObjectNode params, Arrival arrival) {
    String name = params.path("name").asText();
    List<CataloguedServer.View> servers = selection.servers(view.servers());
    if (selection.server().isPresent() && !servers.isEmpty()) {
      // On its own endpoint the server judges a name, as it would without the host.
      return run(
          servers.get(0).forwarder().routeTo(ListKind.TOOLS, Json.object().put("name", name)),
          view,
          params,
          arrival);
    }
    Optional<CataloguedServer.View> likelyOwner =
        servers.stream()
            .filter(
                server ->
                    server.routes().isEmpty()
                        && name.startsWith(ToolId.prefixOf(server.name()))
                        && selection.admits(name))
            .max(Comparator.comparing(server -> server.name().length()));
    if (likelyOwner.isEmpty()) {
      return completedFuture(unknown(name));
    }
    Deadline deadline = arrival.deadline(likelyOwner);
    String waiting = "waiting for the MCP server \"" + likelyOwner.get().name() + "\" to start";
    return Futures.then(
        deadline.limit(
            likelyOwner.get().server().awaitConnection(),
            () -> Undelivered.NOT_RUN.reply(true, deadline.missed(waiting))),
        reached ->
            reached.isError()
                ? completedFuture(reached)
                : Futures.then(
                    project.view(),
                    later ->
                        find(later, name)
                            .map(route -> run(route, later, params, arrival))
                            .orElse(completedFuture(unknown(name)))));
  }

  private boolean canRoute(ProjectView view, String name) {
    return find(view, name)
        .filter(
            route ->
                route.id().fromPlugin() || !view.awaitingPlugins().contains(route.id().owner()))
        .isPresent();
  }

  private Optional<Route> find(ProjectView view, String name) {
    return view.tables().toolsOf(selection).find(name);
  }
}
