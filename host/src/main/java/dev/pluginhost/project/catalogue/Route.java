package dev.pluginhost.project.catalogue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.CallHandler;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where a call of one tool goes.
 *
 * @param definition under the name that the list in question shows
 */
public record Route(ToolId id, ObjectNode definition, CallHandler handler) {
  /** A plugin's tool, repaired as a server's would be. */
  public static Optional<Route> ofPlugin(
      String plugin, ObjectNode definition, CallHandler handler, Consumer<String> warn) {
    return ToolRepair.of(definition, warn)
        .map(
            tool -> new Route(new ToolId(true, plugin, tool.path("name").asText()), tool, handler));
  }

  /** The same tool under OpenCode's kind of name. */
  Route listedAs(String name) {
    ObjectNode renamed = Json.object().setAll(definition);
    return new Route(id, renamed.put("name", name), handler);
  }
}
