package dev.pluginhost.upstream.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Urls;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Reads the members of JSON objects, where an empty string is as good as none. */
final class Fields {
  private Fields() {}

  static Optional<String> text(JsonNode object, String key) {
    return Optional.ofNullable(object.path(key).textValue()).filter(text -> !text.isBlank());
  }

  static List<String> texts(JsonNode object, String key) {
    return object
        .path(key)
        .valueStream()
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .toList();
  }

  static String required(JsonNode object, String key) {
    return text(object, key)
        .orElseThrow(() -> new IllegalArgumentException("it has no \"" + key + "\""));
  }

  static URI url(JsonNode object, String key) {
    return Urls.parse(required(object, key))
        .orElseThrow(() -> new IllegalArgumentException("its \"" + key + "\" is no web address"));
  }
}
