package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.protocol.call.CallHandler;

/**
 * A plugin's tool under its own name.
 *
 * @param handler waits for the plugin if that is still loading
 */
public record PluginTool(String plugin, ObjectNode definition, CallHandler handler) {
  public String name() {
    return definition.path("name").asText();
  }
}
