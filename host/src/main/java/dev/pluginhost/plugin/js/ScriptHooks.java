package dev.pluginhost.plugin.js;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.base.json.Unedited;
import dev.pluginhost.protocol.call.ShownArguments;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes calls and results through a script's hooks, which answer null if they change nothing. */
record ScriptHooks(Script script) {
  /** Sends a request on behalf of a call, and waits for the answer. */
  @FunctionalInterface
  interface Script {
    JsonNode request(String method, ToolCall call, ObjectNode params, List<JsonNode> attachments)
        throws ScriptException, InterruptedException;
  }

  Map<String, @Nullable Object> before(ToolCall call) throws ScriptException, InterruptedException {
    ObjectNode arguments = PlainJson.object(call.arguments());
    return exchange("before", call, Json.object().set("args", arguments)).get("args")
            instanceof ObjectNode changed
        ? PlainJson.toMap(Unedited.afterJavaScript(arguments, changed))
        : call.arguments();
  }

  /** The hook {@code permission.evaluate}, which allows, throws, or wants the person asked. */
  Map<String, @Nullable Object> evaluate(ToolCall call)
      throws ScriptException, InterruptedException {
    ObjectNode arguments = PlainJson.object(call.arguments());
    JsonNode ask = exchange("evaluate", call, Json.object().set("args", arguments)).path("ask");
    if (ask.isMissingNode()) {
      return call.arguments();
    }
    String reason = ask.asText();
    String question =
        "Allow \"%s\" to run with %s? %s"
            .formatted(call.tool(), ShownArguments.of(arguments), reason);
    if (!call.confirm(question.strip())) {
      throw new ScriptException(
          call.tool()
              + " needs the user's approval, which was not given"
              + (reason.isEmpty() ? "" : ": " + reason));
    }
    return call.arguments();
  }

  ToolResult after(ToolCall call, ToolResult result) throws ScriptException, InterruptedException {
    ObjectNode fields = PlainJson.object(result.fields());
    ObjectNode contents = Json.object().set("args", PlainJson.object(call.arguments()));
    JsonNode answer = exchange("after", call, contents.set("result", fields));
    if (!(answer.get("result") instanceof ObjectNode changed)) {
      return result;
    }
    ObjectNode restored = Unedited.afterJavaScript(fields, changed);
    JsonNode part = answer.path("spellOutput");
    if (part.isInt() && restored.path("content").get(part.intValue()) instanceof ObjectNode text) {
      // The script would round the numbers in it.
      text.put("text", new String(Json.bytes(restored.path("structuredContent")), UTF_8));
    }
    return new ToolResult(PlainJson.toMap(restored));
  }

  JsonNode exchange(String method, ToolCall call, ObjectNode contents)
      throws ScriptException, InterruptedException {
    Parcel parcel = new Parcel(contents);
    return parcel.unpack(
        script.request(
            method, call, Json.object().set("parcel", parcel.packed()), parcel.attachments()));
  }
}
