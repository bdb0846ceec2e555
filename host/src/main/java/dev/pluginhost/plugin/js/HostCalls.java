package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers what a script asks of the host. */
record HostCalls(PluginContext context, List<Path> configFolders) {
  private static final int DEFAULT_PAGE = 100;

  void log(String level, String text) {
    Level chosen =
        switch (level) {
          case "debug" -> Level.DEBUG;
          case "warn" -> Level.WARNING;
          case "error" -> Level.ERROR;
          default -> Level.INFO;
        };
    context.logger().log(chosen, text);
  }

  /**
   * May block.
   *
   * @param call the call on whose behalf the script asks, if it is still under way
   */
  JsonNode answer(String method, JsonNode params, @Nullable ToolCall call)
      throws IOException, InterruptedException {
    String key = params.path("key").asText();
    return switch (method) {
      case "servers" -> PlainJson.tree(context.servers());
      case "definitions" ->
          new MarkdownDefinitions(configFolders, problem -> log("warn", problem))
              .of(params.path("kind").asText());
      case "ask" -> {
        List<String> patterns =
            params.path("patterns").valueStream().map(JsonNode::asText).toList();
        yield BooleanNode.valueOf(
            call != null && call.ask(params.path("permission").asText(), patterns));
      }
      case "storage.get" -> entry(key);
      case "storage.set" -> {
        context.storage().set(key, PlainJson.toMap((ObjectNode) params).get("value"));
        yield NullNode.getInstance();
      }
      case "storage.remove" -> {
        context.storage().remove(key);
        yield NullNode.getInstance();
      }
      case "storage.scan" -> scan(params);
      default -> throw new IOException("The host has no method " + method);
    };
  }

  private ObjectNode entry(String key) throws IOException {
    ObjectNode entry = Json.object().put("key", key);
    Optional<Object> value = context.storage().get(key);
    if (value.isPresent() || context.storage().contains(key)) {
      entry.set("value", PlainJson.tree(value.orElse(null)));
    }
    return entry;
  }

  private ObjectNode scan(JsonNode params) throws IOException {
    JsonNode after = params.path("after");
    List<String> keys =
        context.storage().keys(params.path("prefix").asText()).stream()
            .filter(key -> !after.isTextual() || key.compareTo(after.textValue()) > 0)
            .toList();
    int limit = Math.max(1, params.path("limit").asInt(DEFAULT_PAGE));
    ObjectNode page = Json.object();
    ArrayNode entries = page.putArray("entries");
    for (String key : Iterables.limit(keys, limit)) {
      entries.add(entry(key));
    }
    return keys.size() > limit ? page.put("next", keys.get(limit - 1)) : page;
  }
}
