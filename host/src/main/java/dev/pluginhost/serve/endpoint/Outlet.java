package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.serve.http.EventStream;

/** The way to the agent for what belongs to one request. Neither method blocks. */
interface Outlet {
  void send(JsonNode message);

  /** Sends a message that may be dropped if the agent is far behind. */
  void offer(JsonNode message);

  static Outlet of(EventStream stream) {
    return new Outlet() {
      @Override
      public void send(JsonNode message) {
        stream.send(message);
      }

      @Override
      public void offer(JsonNode message) {
        stream.offer(message);
      }
    };
  }
}
