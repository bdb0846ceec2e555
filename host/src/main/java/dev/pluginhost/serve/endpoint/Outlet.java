package dev.pluginhost.serve.endpoint;

import com.fasterxml.jackson.databind.JsonNode;

/** The way to the agent for what belongs to one request. Neither method blocks. */
interface Outlet {
  void send(JsonNode message);

  /** Sends a message that may be dropped if the agent is far behind. */
  void offer(JsonNode message);
}
