package dev.pluginhost.project;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.project.catalogue.Route;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.protocol.call.Reply;

/** The built-in tool by which a model learns why something is missing. */
final class StatusTool {
  static final String NAME = "host_status";
  static final ToolId ID = new ToolId(true, HostIdentity.NAME, NAME);

  private StatusTool() {}

  static Route of(Project project) {
    ObjectNode definition =
        Json.object()
            .put("name", NAME)
            .put(
                "description",
                "Show the state of every MCP server and plugin, with errors and next retries. Use it when a tool is missing or keeps failing.");
    definition.putObject("inputSchema").put("type", "object").putObject("properties");
    definition.putObject("annotations").put("readOnlyHint", true);
    return new Route(ID, definition, call -> Futures.map(project.view(), StatusTool::report));
  }

  private static Reply report(ProjectView view) {
    ObjectNode report = Json.object();
    report
        .putArray("servers")
        .addAll(view.servers().keySet().stream().map(view::describe).toList());
    report
        .putArray("plugins")
        .addAll(view.plugins().statuses().stream().map(PluginStatus::toJson).toList());
    view.problems().warnings().forEach(report.putArray("configWarnings")::add);
    view.problems().rejectedEdit().ifPresent(fault -> report.put("configError", fault));
    return Reply.text(report);
  }
}
