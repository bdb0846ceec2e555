package dev.pluginhost.plugin.js.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The world that one plugin instance runs in.
 *
 * @param declaredPackages what the user's {@code package.json} names, which nothing bundled
 *     replaces
 */
public record RealmSpec(
    String name,
    Path directory,
    Map<String, String> environment,
    Duration busyLimit,
    Set<String> declaredPackages) {

  /** In a worker's own environment: the folder where it keeps transpiled files. */
  public static final String TRANSPILED_VARIABLE = "PLUGIN_HOST_TRANSPILED";

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("name", name).put("directory", directory.toString());
    json.put("busyLimit", busyLimit.toMillis());
    environment.forEach(json.putObject("environment")::put);
    declaredPackages.forEach(json.putArray("declaredPackages")::add);
    return json;
  }

  public static RealmSpec fromJson(JsonNode json) {
    Map<String, String> environment = new LinkedHashMap<>();
    json.path("environment").forEachEntry((key, value) -> environment.put(key, value.asText()));
    return new RealmSpec(
        json.path("name").asText(),
        Path.of(json.path("directory").asText()),
        environment,
        Duration.ofMillis(json.path("busyLimit").asLong()),
        Set.copyOf(json.path("declaredPackages").valueStream().map(JsonNode::asText).toList()));
  }

  /** Leaves the environment out, since it holds secrets. */
  @Override
  public String toString() {
    return "RealmSpec[" + name + "]";
  }
}
