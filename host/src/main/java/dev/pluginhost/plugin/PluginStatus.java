package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How one plugin is doing.
 *
 * @param error why it failed or is degraded; beside {@code ACTIVE}, why its latest edit did not
 *     load
 * @param activity what loading is busy with, such as an installation
 * @param tools the names of its tools
 */
public record PluginStatus(
    String id,
    PluginKind kind,
    Origin origin,
    State state,
    Optional<String> error,
    Optional<String> activity,
    List<String> tools,
    List<String> hooksWithoutEffect) {
  /** OpenCode has {@code ACTIVE} and {@code FAILED}. */
  public enum State {
    LOADING,
    ACTIVE,
    DEGRADED,
    FAILED
  }

  /** Whether an old version is serving, because the latest edit did not load. */
  public boolean isOutdated() {
    return state == State.ACTIVE && error.isPresent();
  }

  /** An item of {@code GET /api/plugin}. */
  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("id", id).put("kind", lowerCase(kind));
    json.set("source", origin.toJson());
    ObjectNode status = json.putObject("state").put("status", lowerCase(state));
    error.ifPresent(message -> status.put("error", message));
    if (isOutdated()) {
      status.put("outdated", true);
    }
    activity.ifPresent(text -> status.put("activity", text));
    tools.forEach(json.putArray("tools")::add);
    hooksWithoutEffect.forEach(json.putArray("hooksWithoutEffect")::add);
    return json;
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
