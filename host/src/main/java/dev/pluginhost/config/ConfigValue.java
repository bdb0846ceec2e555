package dev.pluginhost.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A JSON value that remembers where each of its parts was written.
 *
 * @param json the value itself, which nobody changes
 * @param fields the members of an object in the order written; empty for any other value
 */
record ConfigValue(JsonNode json, Origin origin, Map<String, ConfigValue> fields) {
  static ConfigValue of(JsonNode json, Origin origin) {
    Map<String, ConfigValue> fields = new LinkedHashMap<>();
    json.properties().forEach(field -> fields.put(field.getKey(), of(field.getValue(), origin)));
    return new ConfigValue(json, origin, fields);
  }

  static ConfigValue object(Map<String, ConfigValue> fields, Origin origin) {
    ObjectNode json = Json.object();
    fields.forEach((key, value) -> json.set(key, value.json));
    return new ConfigValue(json, origin, fields);
  }

  /** A member, which is absent if it is not there or is {@code null}. */
  ConfigValue get(String key) {
    ConfigValue value = fields.get(key);
    return value != null ? value : of(MissingNode.getInstance(), origin);
  }

  boolean isPresent() {
    return !json.isMissingNode() && !json.isNull();
  }

  boolean has(String key) {
    return get(key).isPresent();
  }

  /** Another value, written in the same place. */
  ConfigValue as(JsonNode replacement) {
    return of(replacement, origin);
  }

  ConfigValue with(String key, ConfigValue value) {
    Map<String, ConfigValue> changed = new LinkedHashMap<>(fields);
    changed.put(key, value);
    return object(changed, origin);
  }

  ConfigValue without(String... keys) {
    Map<String, ConfigValue> changed = new LinkedHashMap<>(fields);
    Arrays.stream(keys).forEach(changed::remove);
    return object(changed, origin);
  }

  /** Objects are merged member by member; any other later value replaces this one. */
  ConfigValue overlaidWith(ConfigValue later) {
    if (!json.isObject() || !later.json.isObject()) {
      return later.json.isMissingNode() ? this : later;
    }
    Map<String, ConfigValue> merged = new LinkedHashMap<>(fields);
    later.fields.forEach((key, value) -> merged.merge(key, value, ConfigValue::overlaidWith));
    return object(merged, later.origin);
  }

  /** A boolean, also in quotes, as {@code "{env:FLAG}"} gives it. */
  Optional<Boolean> asFlag() {
    return switch (json.isValueNode() ? json.asText() : "") {
      case "true" -> Optional.of(true);
      case "false" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  /** A whole number that is not negative, also in quotes. */
  OptionalLong asWhole() {
    if (json.isNumber() && json.canConvertToExactIntegral() && json.doubleValue() >= 0) {
      return OptionalLong.of((long) Math.min(json.doubleValue(), 1e12));
    }
    return json.isTextual() && json.asText().matches("[0-9]{1,12}")
        ? OptionalLong.of(Long.parseLong(json.asText()))
        : OptionalLong.empty();
  }
}
