package dev.pluginhost.plugin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * How one plugin is doing.
 *
 * @param error why it failed or is degraded; beside {@code ACTIVE}, why its latest edit did not
 *     load
 * @param activity what loading is busy with, such as an installation
 * @param tools the names of its tools
 * @param engine what runs it, if it is JavaScript and has got as far as being started
 * @param dormant whether it is not running, because it has nothing to do outside OpenCode
 * @param needsOpenCode by tool, what it has asked for that only OpenCode can do
 */
public record PluginStatus(
    String id,
    PluginKind kind,
    Origin origin,
    State state,
    Optional<String> error,
    Optional<String> activity,
    List<String> tools,
    List<String> hooksWithoutEffect,
    Optional<Engine> engine,
    boolean dormant,
    Map<String, List<String>> needsOpenCode) {

  /** The status of a plugin that needs no engine. */
  public PluginStatus(
      String id,
      PluginKind kind,
      Origin origin,
      State state,
      Optional<String> error,
      Optional<String> activity,
      List<String> tools,
      List<String> hooksWithoutEffect) {
    this(
        id,
        kind,
        origin,
        state,
        error,
        activity,
        tools,
        hooksWithoutEffect,
        Optional.empty(),
        false,
        Map.of());
  }

  /**
   * What runs a JavaScript plugin.
   *
   * @param name {@code graaljs} or {@code bun}
   * @param reason why, in words that can follow a colon
   * @param lacking whether the plugin has native code that this engine cannot run
   */
  public record Engine(String name, String reason, boolean lacking) {}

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
    if (dormant) {
      status.put("dormant", true);
    }
    engine.ifPresent(
        it ->
            json.putObject("engine")
                .put("name", it.name())
                .put("reason", it.reason())
                .put("lacking", it.lacking()));
    tools.forEach(json.putArray("tools")::add);
    hooksWithoutEffect.forEach(json.putArray("hooksWithoutEffect")::add);
    needsOpenCode.forEach(
        (tool, needs) ->
            needs.forEach(json.withObjectProperty("needsOpenCode").putArray(tool)::add));
    return json;
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
