package dev.pluginhost.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.Arrays;
import java.util.function.Predicate;

/**
 * The JSON Schema of the {@code pluginHost} keys, for a whole {@code opencode.json}. Other keys are
 * left open.
 */
public final class SettingsSchema {
  private SettingsSchema() {}

  public static ObjectNode build() {
    ObjectNode schema =
        Json.object()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", "plugin-host settings in opencode.json")
            .put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    properties.set("pluginHost", settings(setting -> true));
    ObjectNode mcp = properties.putObject("mcp");
    mcp.putObject("properties")
        .putObject("servers")
        .putObject("additionalProperties")
        .put("$ref", "#/definitions/server");
    mcp.putObject("additionalProperties").put("$ref", "#/definitions/server");
    schema
        .putObject("definitions")
        .putObject("server")
        .putObject("properties")
        .set("pluginHost", settings(setting -> setting.level() == Setting.Level.SERVER));
    return schema;
  }

  private static ObjectNode settings(Predicate<Setting> allowed) {
    ObjectNode schema = Json.object().put("type", "object").put("additionalProperties", false);
    ObjectNode properties = schema.putObject("properties");
    Arrays.stream(Setting.values())
        .filter(allowed)
        .forEach(setting -> properties.set(setting.key(), of(setting)));
    return schema;
  }

  private static ObjectNode of(Setting setting) {
    ObjectNode schema = Json.object().put("description", setting.description());
    if (setting.type() instanceof Setting.Type.Whole whole) {
      schema.put("type", "integer").put("minimum", whole.minimum());
      schema.put(
          "description",
          setting.description() + (whole.unit().isEmpty() ? "" : " In " + whole.unit() + "."));
    } else if (setting.type() instanceof Setting.Type.Choice choice) {
      choice.words().forEach(schema.putArray("enum")::add);
    } else if (setting.type() instanceof Setting.Type.ChoiceByName byName) {
      ObjectNode word = Json.object();
      byName.choice().words().forEach(word.putArray("enum")::add);
      schema
          .putArray("anyOf")
          .add(word)
          .addObject()
          .put("type", "object")
          .set("additionalProperties", word);
    } else {
      schema.put("type", "boolean");
    }
    return schema.set("default", setting.byDefault());
  }
}
