package dev.pluginhost.plugin.js;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.plugin.ChatHooks;
import java.util.List;

/**
 * A script's chat hooks.
 *
 * @param listed the {@code hooks} of its manifest
 */
record ScriptChat(ScriptHooks.Script script, JsonNode listed) implements ChatHooks {
  @Override
  public boolean has(ChatHooks.Kind kind) {
    return listed.path(nameOf(kind)).asBoolean();
  }

  @Override
  public boolean hearsEvents() {
    return listed.path("event").asBoolean();
  }

  @Override
  public List<String> edit(ChatHooks.Kind kind, List<String> texts, ToolCall call)
      throws ScriptException, InterruptedException, ChatHooks.RefusalException {
    ObjectNode arguments = PlainJson.object(call.arguments());
    arguments.put("kind", nameOf(kind)).set("texts", PlainJson.tree(texts));
    JsonNode answer =
        new ScriptHooks(script).exchange("chat", call, Json.object().set("args", arguments));
    if (answer.has("refusal")) {
      throw new ChatHooks.RefusalException(answer.path("refusal").asText());
    }
    return answer.path("texts").valueStream().map(JsonNode::asText).toList();
  }

  private static String nameOf(ChatHooks.Kind kind) {
    return Ascii.toLowerCase(kind.name());
  }
}
