package dev.pluginhost.project.catalogue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.pluginhost.base.json.Json;
import java.util.Map;

/**
 * What a scope needs from its last run.
 *
 * @param pluginServers the catalogue key of each server that plugins had a hand in, so that its
 *     tools are listed before they load. The entries are not kept: they may hold secrets.
 * @param listDigests the list that each endpoint last showed, to tell an agent from before the
 *     restart whether it has changed
 */
public record ScopeMemory(Map<String, String> pluginServers, Map<String, String> listDigests) {
  public static final ScopeMemory EMPTY = new ScopeMemory(Map.of(), Map.of());

  static ScopeMemory fromJson(ObjectNode json) {
    return new ScopeMemory(hashes(json.path("pluginServers")), hashes(json.path("listDigests")));
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object();
    pluginServers.forEach(json.putObject("pluginServers")::put);
    listDigests.forEach(json.putObject("listDigests")::put);
    return json;
  }

  private static Map<String, String> hashes(JsonNode object) {
    return object
        .propertyStream()
        .filter(field -> field.getValue().asText().matches("[0-9a-f]+"))
        .collect(
            ImmutableMap.toImmutableMap(Map.Entry::getKey, field -> field.getValue().asText()));
  }
}
