package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * A script's word that it has nothing to do outside OpenCode, from the adapter's {@code
 * dormancy.js}.
 *
 * @param lasting whether the next start of the host may take that word too
 * @param readsConfig whether another config could give it something to do
 * @param variables those whose values it has read
 */
record Dormancy(boolean lasting, boolean readsConfig, List<String> variables) {
  static Optional<Dormancy> in(JsonNode manifest) {
    JsonNode said = manifest.path("dormant");
    return said.isObject()
        ? Optional.of(
            new Dormancy(
                said.path("lasting").asBoolean(),
                said.path("readsConfig").asBoolean(),
                said.path("variables").valueStream().map(JsonNode::asText).toList()))
        : Optional.empty();
  }

  /**
   * A digest of what the word depends on, beside the plugin's files and options. A plugin may offer
   * a tool only once some key is set. Values that it has not read are left out, since some differ
   * at every start.
   */
  String circumstances(JsonNode config, Environment environment) {
    ArrayNode all = Json.array();
    new TreeSet<>(environment.variables().keySet()).forEach(all::add);
    ArrayNode values = all.addArray();
    variables.forEach(name -> values.add(environment.variables().get(name)));
    return Json.digest(readsConfig ? all.add(config) : all);
  }
}
