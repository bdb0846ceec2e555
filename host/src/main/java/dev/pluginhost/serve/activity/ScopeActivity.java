package dev.pluginhost.serve.activity;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Lists;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.CallReport;
import dev.pluginhost.project.Project;
import dev.pluginhost.project.ProjectView;
import dev.pluginhost.project.catalogue.ToolId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;

/** What has happened in one project or bridge scope, to the servers and plugins it has now. */
public final class ScopeActivity {
  static final int RECENT_CALLS = 50;

  /** A call that has ended, with its arguments if they are to be recorded. */
  public record RecentCall(
      long number,
      Instant ended,
      ToolId tool,
      CallReport.Outcome outcome,
      Duration duration,
      Optional<String> arguments) {}

  /** The scope at one moment. {@code recent} has the newest call first. */
  public record Snapshot(
      Map<String, Server> servers, Map<String, CallTotals> plugins, List<RecentCall> recent) {}

  /** One server at one moment. */
  public record Server(Availability availability, CallTotals calls) {}

  private final Project project;
  private final String kind;
  private final Scheduler clock;
  private final Secrets secrets;
  private final Map<String, Server> servers = new HashMap<>();
  private final Map<String, CallTotals> plugins = new HashMap<>();
  private final Queue<RecentCall> recent = EvictingQueue.create(RECENT_CALLS);
  private long calls;

  ScopeActivity(Project project, String kind, Scheduler clock, Secrets secrets) {
    this.project = project;
    this.kind = kind;
    this.clock = clock;
    this.secrets = secrets;
  }

  public Project project() {
    return project;
  }

  /** Such as {@code project}. With the directory it tells this scope from all that are open. */
  public String kind() {
    return kind;
  }

  public synchronized Snapshot snapshot() {
    Map<String, Server> serverCopies = new TreeMap<>();
    servers.forEach(
        (name, server) ->
            serverCopies.put(name, new Server(server.availability.copy(), server.calls.copy())));
    Map<String, CallTotals> pluginCopies = new TreeMap<>();
    plugins.forEach((id, totals) -> pluginCopies.put(id, totals.copy()));
    return new Snapshot(serverCopies, pluginCopies, Lists.reverse(List.copyOf(recent)));
  }

  void onView(ProjectView view) {
    List<String> pluginIds = view.plugins().statuses().stream().map(PluginStatus::id).toList();
    Instant now = clock.now();
    Duration elapsed = clock.elapsed();
    synchronized (this) {
      servers.keySet().retainAll(view.servers().keySet());
      view.servers()
          .forEach(
              (name, server) ->
                  servers
                      .computeIfAbsent(
                          name, absent -> new Server(new Availability(), new CallTotals()))
                      .availability
                      .note(server.status().state(), server.status().restarts(), now, elapsed));
      plugins.keySet().retainAll(pluginIds);
      pluginIds.forEach(id -> plugins.computeIfAbsent(id, absent -> new CallTotals()));
    }
  }

  void onCall(CallReport call) {
    ToolId tool = call.tool();
    Optional<String> arguments =
        project.settings().flag(Setting.RECORD_ARGUMENTS)
            ? Optional.of(ArgumentPreview.of(call.arguments(), secrets))
            : Optional.empty();
    Instant now = clock.now();
    synchronized (this) {
      recent.add(new RecentCall(++calls, now, tool, call.outcome(), call.duration(), arguments));
      totalsOf(tool).ifPresent(totals -> totals.add(call));
    }
  }

  private Optional<CallTotals> totalsOf(ToolId tool) {
    return tool.fromPlugin()
        ? Optional.ofNullable(plugins.get(tool.owner()))
        : Optional.ofNullable(servers.get(tool.owner())).map(Server::calls);
  }
}
