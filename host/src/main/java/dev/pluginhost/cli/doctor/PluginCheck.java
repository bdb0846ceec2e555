package dev.pluginhost.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import dev.pluginhost.cli.client.HostClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Waits for every plugin to load, and looks for hooks that nothing will call. */
final class PluginCheck {
  private static final Map<String, String> MISPLACED =
      Map.of(
          "hooks", "Return the hooks themselves, with no object around them.",
          "tool.execute", "Write the name as one key in quotes, such as \"tool.execute.before\".");

  private PluginCheck() {}

  static List<Finding> of(HostClient host) throws IOException {
    return host.get("/api/plugin?wait=true")
        .path("data")
        .valueStream()
        .flatMap(PluginCheck::judge)
        .toList();
  }

  private static Stream<Finding> judge(JsonNode plugin) {
    List<Finding> hooks =
        plugin
            .path("hooksWithoutEffect")
            .valueStream()
            .flatMap(hook -> hook(subjectOf(plugin), hook.asText()).stream())
            .toList();
    Finding state = state(plugin);
    boolean stateTells = state.isFault() || hooks.stream().noneMatch(Finding::isFault);
    return Streams.concat(
        stateTells ? Stream.of(state) : Stream.empty(), hooks.stream(), needs(plugin).stream());
  }

  private static Optional<Finding> needs(JsonNode plugin) {
    List<String> tools = ImmutableList.copyOf(plugin.path("needsOpenCode").fieldNames());
    return tools.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.warning(
                subjectOf(plugin),
                "these tools have failed for lack of OpenCode: " + String.join(", ", tools),
                "Use them in OpenCode. Elsewhere, \"pluginHost\": {\"openCodeOnlyTools\": \"hide\"} keeps them off the list."));
  }

  /** A hook of OpenCode's chat loop has no effect here either, but is no mistake. */
  private static Optional<Finding> hook(String subject, String name) {
    if (name.equals("permission.ask")) {
      return Optional.of(
          Finding.warning(
              subject,
              "its hook \"permission.ask\" never runs, here or in OpenCode 1.19",
              "To block a call, throw in \"tool.execute.before\"."));
    }
    if (HookNames.exists(name)) {
      return Optional.empty();
    }
    String detail = "\"" + name + "\" never runs, since OpenCode has no hook of that name";
    if (HookNames.isEvent(name)) {
      return Optional.of(
          Finding.warning(
              subject, detail, "It is the type of an event, which the hook \"event\" gets."));
    }
    return Optional.of(
        Optional.ofNullable(MISPLACED.get(name))
            .or(() -> HookNames.meant(name).map(meant -> "Did you mean \"" + meant + "\"?"))
            .map(remedy -> Finding.fault(subject, detail, remedy))
            .orElseGet(() -> Finding.warning(subject, detail, "")));
  }

  private static Finding state(JsonNode plugin) {
    JsonNode state = plugin.path("state");
    if (!state.has("error")) {
      return working(plugin);
    }
    String outdated =
        state.path("outdated").asBoolean()
            ? "its old version is still serving, since the new one did not load: "
            : "";
    return Finding.fault(
        subjectOf(plugin),
        outdated + state.path("error").asText(),
        "Correct, update or remove " + sourceOf(plugin) + "; the change applies at once.");
  }

  private static Finding working(JsonNode plugin) {
    JsonNode engine = plugin.path("engine");
    String detail = plugin.at("/state/status").asText();
    if (plugin.at("/state/dormant").asBoolean()) {
      return Finding.ok(
          subjectOf(plugin),
          detail + ", and not running, because it has nothing to do outside OpenCode");
    }
    if (engine.isObject()) {
      detail += " on " + engine.path("name").asText() + ", since " + engine.path("reason").asText();
    }
    return engine.path("lacking").asBoolean()
        ? Finding.warning(
            subjectOf(plugin), detail, "Only its calls that use the native code fail.")
        : Finding.ok(subjectOf(plugin), detail);
  }

  static String subjectOf(JsonNode plugin) {
    return "plugin " + plugin.path("id").asText();
  }

  static String sourceOf(JsonNode plugin) {
    return plugin.at("/source/path").asText(plugin.at("/source/target").asText());
  }
}
