package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.attach.HostEvents;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Shell;
import java.io.EOFException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the host answers to a request that a server or a plugin has to serve. */
record Answer(JsonNode body) {
  /** The host then cancels the request when this process ends, by Ctrl-C or any other way. */
  private static final Map<String, String> BY_EVENT = Map.of("Accept", "text/event-stream");

  /** Sends the request once, and passes the host's warnings on to the user. */
  static Answer to(HostClient project, String route, JsonNode request, Shell shell)
      throws IOException {
    JsonNode body = bodyOf(project.send(route, BY_EVENT, Json.bytes(request)));
    body.path("warnings").forEach(warning -> shell.note("warning: " + warning.asText()));
    return new Answer(body);
  }

  boolean isFault() {
    return !body.has("data");
  }

  String message() {
    return body.path("message").asText("The host gave no result");
  }

  /** Fails with the message and the details of a fault. */
  JsonNode result() {
    if (isFault()) {
      JsonNode details = body.path("details");
      throw new CommandException(
          CommandException.FAILED, message() + (details.isMissingNode() ? "" : "\n" + details));
    }
    return body.path("data");
  }

  private static JsonNode bodyOf(HttpURLConnection response) throws IOException {
    if (!HostEvents.areIn(response)) {
      return HostClient.body(response);
    }
    List<JsonNode> events = new ArrayList<>();
    HostEvents.read(response, events::add);
    if (events.isEmpty()) {
      throw new EOFException("The host ended before it answered");
    }
    return events.get(0);
  }
}
