package dev.pluginhost.cli.plugins;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.cli.client.Shell;
import java.util.ArrayList;
import java.util.List;

/** Shows the items of {@code GET /api/plugin}. */
public final class PluginTable {
  private PluginTable() {}

  /** A row for each, and below the table what is wrong or odd. */
  public static void print(Shell shell, List<JsonNode> plugins) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("PLUGIN", "KIND", "STATE", "TOOLS", "ENGINE", "SOURCE"));
    for (JsonNode plugin : plugins) {
      rows.add(
          List.of(
              plugin.path("id").asText(),
              plugin.path("kind").asText(),
              stateOf(plugin.path("state")),
              Integer.toString(plugin.path("tools").size()),
              plugin.at("/engine/name").asText("-"),
              sourceOf(plugin)));
    }
    shell.printTable(rows);
    for (JsonNode plugin : plugins) {
      for (String note : notesOn(plugin)) {
        shell.print(plugin.path("id").asText() + ": " + note.strip().replace("\n", "\n    "));
      }
    }
  }

  /** Whether it is not doing what its files say. */
  public static boolean isBroken(JsonNode plugin) {
    return plugin.path("state").has("error");
  }

  static String sourceOf(JsonNode plugin) {
    return plugin.at("/source/path").asText(plugin.at("/source/target").asText());
  }

  private static String stateOf(JsonNode state) {
    String status = state.path("status").asText();
    if (status.equals("active") && state.has("error")) {
      return "outdated";
    }
    return state.path("dormant").asBoolean() ? "dormant" : status;
  }

  static List<String> notesOn(JsonNode plugin) {
    List<String> notes = new ArrayList<>();
    JsonNode state = plugin.path("state");
    if (state.has("activity")) {
      notes.add(state.path("activity").asText());
    }
    if (state.has("error")) {
      String context =
          stateOf(state).equals("outdated")
              ? "the old version is still serving, since its latest edit did not load: "
              : "";
      notes.add(context + state.path("error").asText());
    }
    if (state.path("dormant").asBoolean()) {
      notes.add("it is not running, since it has nothing to do outside OpenCode");
    }
    JsonNode engine = plugin.path("engine");
    if (engine.path("lacking").asBoolean() || engine.path("name").asText().equals("bun")) {
      notes.add(
          "it runs on " + engine.path("name").asText() + ": " + engine.path("reason").asText());
    }
    JsonNode idleHooks = plugin.path("hooksWithoutEffect");
    if (!idleHooks.isEmpty()) {
      notes.add(
          "these hooks have no effect here: "
              + idleHooks.valueStream().map(JsonNode::asText).collect(joining(", ")));
    }
    List<String> needy = ImmutableList.copyOf(plugin.path("needsOpenCode").fieldNames());
    if (!needy.isEmpty()) {
      notes.add("these tools have failed for lack of OpenCode: " + String.join(", ", needy));
    }
    return notes;
  }
}
