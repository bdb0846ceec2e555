package dev.pluginhost.plugin.js.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.js.protocol.Frame;

/** Sends frames about one realm to the host, from any thread. */
@FunctionalInterface
interface HostLink {
  void send(Frame.Kind kind, String json);

  /** Sends a payload with one field. */
  default void send(Frame.Kind kind, String field, String value) {
    send(kind, Json.object().put(field, value));
  }

  default void send(Frame.Kind kind, JsonNode payload) {
    send(kind, new String(Json.bytes(payload), UTF_8));
  }
}
