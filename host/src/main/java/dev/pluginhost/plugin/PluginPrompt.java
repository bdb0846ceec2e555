package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.protocol.call.CallHandler;

/**
 * A plugin's prompt under its own name.
 *
 * @param handler takes the prompt's name and the params of {@code prompts/get}, and gives that
 *     request's result or a fault
 */
public record PluginPrompt(String plugin, ObjectNode definition, CallHandler handler) {
  public String name() {
    return definition.path("name").asText();
  }
}
