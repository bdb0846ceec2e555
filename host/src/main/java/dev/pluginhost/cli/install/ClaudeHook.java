package dev.pluginhost.cli.install;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.platform.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The PreToolUse hook that shows each of Claude Code's calls to the plugins' before-hooks. */
record ClaudeHook(Path file, List<String> command, Environment.Os os) implements Addition {
  private static final List<String> GROUPS = List.of("hooks", "PreToolUse");
  private static final Pattern OURS = Pattern.compile("(?s).*plugin-host.* hook claude");

  /**
   * Longer than the host's start plus its wait for plugins, since a hook that times out stops
   * nothing.
   */
  private static final int TIMEOUT_SECONDS = 180;

  @Override
  public String addTo(String text) throws IOException {
    JsonText json = JsonText.parse(text);
    ObjectNode launch = launch();
    Optional<List<String>> own = find(json);
    if (own.isPresent()) {
      for (Map.Entry<String, JsonNode> field : launch.properties()) {
        json = json.put(below(own.get(), field.getKey()), field.getValue());
      }
      return (launch.has("args") ? json : json.remove(below(own.get(), "args"))).text();
    }
    ObjectNode group = Json.object().put("matcher", "*");
    ObjectNode hook = group.putArray("hooks").addObject().put("type", "command").setAll(launch);
    hook.put("timeout", TIMEOUT_SECONDS);
    return json.prepend(GROUPS, group).text();
  }

  @Override
  public String removeFrom(String text) throws IOException {
    JsonText json = JsonText.parse(text);
    Optional<List<String>> own = find(json);
    if (own.isEmpty()) {
      return text;
    }
    List<String> group = own.get().subList(0, GROUPS.size() + 1);
    return json.remove(json.at(group).path("hooks").size() == 1 ? group : own.get()).text();
  }

  /**
   * On Windows a line goes to Git's bash or else to PowerShell, and no quoting suits both. With
   * {@code args}, Claude Code uses no shell.
   */
  private ObjectNode launch() {
    return os == Environment.Os.WINDOWS
        ? Json.object()
            .put("command", command.get(0))
            .set("args", PlainJson.tree(command.subList(1, command.size())))
        : Json.object()
            .put("command", command.stream().map(ClaudeHook::quoted).collect(joining(" ")));
  }

  private static boolean isOurs(JsonNode hook) {
    return OURS.matcher(
            Stream.concat(Stream.of(hook.path("command")), hook.path("args").valueStream())
                .map(JsonNode::asText)
                .collect(joining(" ")))
        .matches();
  }

  private static Optional<List<String>> find(JsonText json) {
    JsonNode groups = json.at(GROUPS);
    for (int group = 0; group < groups.size(); group++) {
      JsonNode hooks = groups.path(group).path("hooks");
      for (int hook = 0; hook < hooks.size(); hook++) {
        if (isOurs(hooks.path(hook))) {
          return Optional.of(
              below(GROUPS, Integer.toString(group), "hooks", Integer.toString(hook)));
        }
      }
    }
    return Optional.empty();
  }

  private static List<String> below(List<String> path, String... more) {
    return ImmutableList.<String>builder().addAll(path).add(more).build();
  }

  /** For a POSIX shell. */
  private static String quoted(String word) {
    return word.matches("[\\w/.@:=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
