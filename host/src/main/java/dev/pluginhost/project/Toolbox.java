package dev.pluginhost.project;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Cancellable;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.catalogue.ToolTable;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.LogLevel;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.message.ListKind;
import dev.pluginhost.protocol.message.Modern;
import dev.pluginhost.upstream.supervisor.Interest;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * What one MCP endpoint offers: a whole project, one of its servers, or its plugins. No method
 * blocks.
 */
public final class Toolbox {
  /** How long a handshake waits for servers' instructions, and a log level for a busy server. */
  private static final Duration BRIEFLY = Duration.ofSeconds(3);

  /** What a handshake tells an agent. The instructions are empty if there are none. */
  public record Greeting(ObjectNode capabilities, String instructions) {}

  private final Project project;
  private final Selection selection;
  private final Optional<Boolean> search;

  Toolbox(Project project, Selection selection, Optional<Boolean> search) {
    this.project = project;
    this.selection = selection;
    this.search = search;
  }

  public Project project() {
    return project;
  }

  /** The server that this endpoint stands for, if it is not the whole project. */
  public Optional<String> server() {
    return selection.server();
  }

  /**
   * Only the tools whose OpenCode names match a pattern, and no prompt, resource or other method.
   */
  public Toolbox limitedTo(List<String> toolPatterns) {
    return new Toolbox(project, selection.limitedTo(toolPatterns), search);
  }

  /** For an agent that shows the model each tool with the host's name before its own. */
  public Toolbox behindPrefix() {
    return new Toolbox(project, selection.withPrefix(true), search);
  }

  /** The same part of another project. */
  public Toolbox in(Project other) {
    return new Toolbox(other, selection, search);
  }

  /** With the search tools in place of the list, or not, whatever the setting says. */
  public Toolbox searching(boolean on) {
    return new Toolbox(project, selection, Optional.of(on));
  }

  /** {@code room} is how many characters of instructions the agent keeps. */
  public CompletableFuture<Greeting> greeting(int room) {
    CompletableFuture<ProjectView> view =
        selection.server().isPresent()
            ? ready()
            : Futures.then(briefly(ready()), waited -> project.view());
    return Futures.map(
        view,
        known -> new Greeting(library(known).capabilities(), library(known).instructions(room)));
  }

  /** Waits, for a limited time after the project opened, for tools that are not known yet. */
  public CompletableFuture<ToolTable> tools() {
    return list(ListKind.TOOLS);
  }

  public CompletableFuture<ToolTable> list(ListKind kind) {
    return Futures.map(
        ready(),
        view -> {
          selection.servers(view.servers()).forEach(server -> server.server().onListWanted(kind));
          return shown(kind, view);
        });
  }

  /** A list as it is now, unless it is too early to say. */
  public Optional<ToolTable> listNow(ListKind kind) {
    return project.lastView().filter(selection::isWorthListing).map(view -> shown(kind, view));
  }

  /** The tool that this name stands for now, if that is known. It serialises no list. */
  public Optional<Route> toolNow(String name) {
    return project.lastView().flatMap(view -> tableOf(ListKind.TOOLS, view).find(name));
  }

  /** The digest of the list that this endpoint showed before the host was restarted. */
  public Optional<String> inheritedDigest(ListKind kind) {
    return project.recollection().inheritedList(label(kind));
  }

  /**
   * Runs {@code tools/call}: permissions, then hooks, then the tool. Cancelling the future cancels
   * it.
   */
  public CompletableFuture<Reply> call(ObjectNode sent, Caller caller) {
    ObjectNode params = Modern.withoutMeta(sent, Caller.CONVERSATION);
    ToolCalls calls = new ToolCalls(project, selection);
    if (!SearchTools.isOne(params.path("name").asText())) {
      return calls.call(params, caller);
    }
    return Futures.then(
        ready(),
        view ->
            isSearching()
                ? new SearchTools(view.tables().of(ListKind.TOOLS, selection), calls)
                    .call(params, caller)
                : calls.call(params, caller));
  }

  /** Any other request that a server answers. */
  public CompletableFuture<Reply> request(String method, ObjectNode sent, Caller caller) {
    ObjectNode params = Modern.withoutMeta(sent, Caller.CONVERSATION);
    Arrival arrival = new Arrival(project, selection, caller);
    return arrival.once(
        reachable(), method, params, view -> library(view).request(method, params, arrival));
  }

  /**
   * Sends {@code sink} the resource's updates, through every reconnect, until {@code ended} is
   * done.
   */
  public CompletableFuture<Reply> subscribe(
      String sessionId,
      String uri,
      BiConsumer<String, ObjectNode> sink,
      CompletableFuture<?> ended) {
    return Futures.then(
        reachable(),
        view -> library(view).subscribe(uri, Interest.inResource(sessionId, uri, sink), ended));
  }

  /**
   * Sends {@code sink} the servers' log messages, through every reconnect, until {@code ended} is
   * done.
   */
  public CompletableFuture<Reply> relayLogs(
      String sessionId,
      LogLevel level,
      BiConsumer<String, ObjectNode> sink,
      CompletableFuture<?> ended) {
    LogRelay relay = new LogRelay(project, selection, Interest.inLogs(sessionId, level, sink));
    Futures.whenDone(ended, relay::cancel);
    return Futures.then(
        project.view(),
        view -> Futures.map(briefly(relay.start(view)), told -> new Reply.Result(Json.object())));
  }

  /** Ends the processes that an agent had to itself. */
  public void endSession(String sessionId) {
    project
        .lastView()
        .ifPresent(
            view ->
                selection
                    .servers(view.servers())
                    .forEach(server -> server.server().endSession(sessionId)));
  }

  private CompletableFuture<ProjectView> ready() {
    return Futures.map(
        project.viewWhen(selection::isWorthListing),
        view -> {
          selection.server().ifPresent(view::server);
          return view;
        });
  }

  /** A server whose plugin is still loading has its lists, but cannot be asked yet. */
  private CompletableFuture<ProjectView> reachable() {
    return project.viewWhen(
        view ->
            selection.isWorthListing(view)
                && selection.servers(view.servers()).stream()
                    .noneMatch(server -> view.awaitingPlugins().contains(server.name())));
  }

  /** Completes when {@code work} is done, however it ended, or has taken too long. */
  private CompletableFuture<Boolean> briefly(CompletableFuture<?> work) {
    CompletableFuture<Boolean> waited = new CompletableFuture<>();
    Cancellable timer = project.scheduler().schedule(BRIEFLY, () -> waited.complete(false));
    Futures.whenDone(work, () -> waited.complete(true));
    Futures.whenDone(waited, timer::cancel);
    return waited;
  }

  private Library library(ProjectView view) {
    return new Library(view, selection);
  }

  private ToolTable shown(ListKind kind, ProjectView view) {
    ToolTable table = tableOf(kind, view);
    // Anybody can name a server, so only one that exists, or did, takes up room.
    if (selection.server().map(name -> view.servers().containsKey(name)).orElse(true)
        || project.recollection().hasList(label(kind))) {
      project.recollection().noteList(label(kind), table.digest());
    }
    return table;
  }

  private ToolTable tableOf(ListKind kind, ProjectView view) {
    return kind == ListKind.TOOLS && isSearching()
        ? view.tables()
            .inPlaceOf(
                selection, all -> new SearchTools(all, new ToolCalls(project, selection)).listed())
        : view.tables().of(kind, selection);
  }

  private boolean isSearching() {
    return selection.isWholeProject()
        && search.orElseGet(() -> project.settings().flag(Setting.TOOL_SEARCH));
  }

  private String label(ListKind kind) {
    return kind.field + " of " + selection.label() + search.map(on -> " search=" + on).orElse("");
  }
}
