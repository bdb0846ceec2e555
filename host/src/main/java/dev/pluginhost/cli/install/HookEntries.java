package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.cli.client.Program;
import dev.pluginhost.cli.edit.JsonText;
import dev.pluginhost.serve.hook.HookTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The host's hooks in an agent's settings, one for each event of its {@link HookTable}. */
record HookEntries(Path file, HookTable table, Program program, Environment environment)
    implements Addition {
  /** The keys that say what is run. Any other is the user's to change. */
  private static final List<String> LAUNCH =
      List.of("type", "command", "args", "server", "tool", "input", "onFailure");

  /** Where a hook stands. Codex keeps its approval under these numbers. */
  record Place(String event, int group, int hook) {
    List<String> groupPath() {
      return List.of("hooks", event, Integer.toString(group));
    }

    List<String> path() {
      return below(below(groupPath(), "hooks"), Integer.toString(hook));
    }
  }

  @Override
  public String addTo(String text) throws IOException {
    JsonText json = JsonText.parse(text);
    ListMultimap<String, HookHandlers.Handler> wanted =
        Multimaps.index(
            new HookHandlers(file, table, program, environment).all(), HookHandlers.Handler::event);
    for (String event : wanted.keySet()) {
      json = withOnly(wanted.get(event), event, json);
    }
    return json.text();
  }

  @Override
  public String removeFrom(String text) throws IOException {
    JsonText json = JsonText.parse(text);
    return without(placesIn(json), json).text();
  }

  /** Where the host's hooks are, in the order of the file. */
  List<Place> placesIn(String text) throws IOException {
    return placesIn(JsonText.parse(text));
  }

  private static JsonText withOnly(List<HookHandlers.Handler> wanted, String event, JsonText before)
      throws IOException {
    List<Place> own = placesIn(before).stream().filter(it -> it.event().equals(event)).toList();
    JsonText json = before;
    if (own.size() == wanted.size()) {
      for (int i = 0; i < own.size(); i++) {
        json = updated(own.get(i), wanted.get(i), json);
      }
      return json;
    }
    json = without(own, json);
    for (HookHandlers.Handler handler : wanted) {
      ObjectNode group = Json.object();
      if (!handler.matcher().isEmpty()) {
        group.put("matcher", handler.matcher());
      }
      group.putArray("hooks").add(handler.hook());
      // Last, since Codex would ask for approval again of each hook that moves down.
      json = json.append(List.of("hooks", event), group);
    }
    return json;
  }

  private static JsonText updated(Place place, HookHandlers.Handler handler, JsonText before)
      throws IOException {
    JsonText json = before;
    for (String key : LAUNCH) {
      List<String> path = below(place.path(), key);
      json = handler.hook().has(key) ? json.put(path, handler.hook().path(key)) : json.remove(path);
    }
    // The first release wrote "*". Any other pattern is the user's choice.
    List<String> matcher = below(place.groupPath(), "matcher");
    return json.at(matcher).asText().equals("*")
            && isAlone(place, json)
            && !handler.matcher().isEmpty()
        ? json.put(matcher, TextNode.valueOf(handler.matcher()))
        : json;
  }

  private static JsonText without(List<Place> places, JsonText before) throws IOException {
    JsonText json = before;
    for (Place place : Lists.reverse(places)) {
      json = json.remove(isAlone(place, json) ? place.groupPath() : place.path());
      json = json.removeIfBlank(List.of("hooks", place.event())).removeIfBlank(List.of("hooks"));
    }
    return json;
  }

  private static boolean isAlone(Place place, JsonText json) {
    return json.at(place.groupPath()).path("hooks").size() == 1;
  }

  private static List<Place> placesIn(JsonText json) {
    List<Place> places = new ArrayList<>();
    for (Map.Entry<String, JsonNode> event : json.at(List.of("hooks")).properties()) {
      JsonNode groups = event.getValue();
      for (int group = 0; group < groups.size(); group++) {
        JsonNode hooks = groups.path(group).path("hooks");
        for (int hook = 0; hook < hooks.size(); hook++) {
          if (HookHandlers.isOurs(hooks.path(hook))) {
            places.add(new Place(event.getKey(), group, hook));
          }
        }
      }
    }
    return places;
  }

  private static List<String> below(List<String> path, String step) {
    return ImmutableList.<String>builder().addAll(path).add(step).build();
  }
}
