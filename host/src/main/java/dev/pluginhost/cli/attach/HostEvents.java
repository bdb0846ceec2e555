package dev.pluginhost.cli.attach;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.upstream.transport.http.EventStreamParser;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.Consumer;

/** Reads a response of the host's that is a stream of events. */
public final class HostEvents {
  private HostEvents() {}

  public static boolean areIn(HttpURLConnection response) {
    return Strings.nullToEmpty(response.getContentType()).startsWith("text/event-stream");
  }

  /** Returns when the host has ended the stream, and throws if it broke off. */
  public static void read(HttpURLConnection response, Consumer<JsonNode> sink) throws IOException {
    Queue<byte[]> whole = new ArrayDeque<>();
    EventStreamParser parser =
        new EventStreamParser(Json.MAX_MESSAGE_BYTES, (name, data) -> whole.add(data));
    try (InputStream in = response.getInputStream()) {
      byte[] chunk = new byte[16 * 1024];
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        parser.feed(Arrays.copyOf(chunk, count));
        while (!whole.isEmpty()) {
          sink.accept(Json.parse(whole.remove()));
        }
      }
    }
  }
}
