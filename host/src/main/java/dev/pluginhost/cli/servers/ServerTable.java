package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Shows the items of {@code GET /api/mcp}. */
public final class ServerTable {
  private static final String BEFORE_OUTPUT = "; its last output:";

  private ServerTable() {}

  /** A row for each, and below the table the last output of those that are down. */
  public static void print(Shell shell, List<JsonNode> servers) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("SERVER", "STATE", "TOOLS", "RESTARTS", "NEXT RETRY", "LAST ERROR"));
    for (JsonNode server : servers) {
      JsonNode status = server.path("status");
      rows.add(
          List.of(
              server.path("name").asText(),
              status.path("status").asText(),
              status.path("tools").asText(),
              status.path("restarts").asText(),
              nextRetry(status),
              lastError(status)));
    }
    shell.printTable(rows);
    for (JsonNode server : servers) {
      List<String> lines = server.at("/status/error").asText().lines().toList();
      if (lines.size() > 1) {
        shell.print("\nThe last output of " + server.path("name").asText() + ":");
        lines.stream().skip(1).forEach(line -> shell.print("    " + line));
      }
    }
  }

  public static boolean isBroken(JsonNode server) {
    return server.path("status").has("error");
  }

  private static String nextRetry(JsonNode status) {
    if (!status.has("nextRetry")) {
      return "-";
    }
    Duration wait =
        Duration.between(Instant.now(), Instant.parse(status.path("nextRetry").asText()));
    return wait.toMillis() > 0 ? "in " + Text.of(wait) : "now";
  }

  /** One that is over has its age, so that it is not taken for the server's state. */
  private static String lastError(JsonNode status) {
    String first = status.path("lastError").asText("-").lines().findFirst().orElse("-");
    String cause =
        first.endsWith(BEFORE_OUTPUT)
            ? first.substring(0, first.length() - BEFORE_OUTPUT.length())
            : first;
    if (status.has("error") || !status.has("lastErrorAt")) {
      return cause;
    }
    Instant at = Instant.parse(status.path("lastErrorAt").asText());
    return Text.ago(Duration.between(at, Instant.now())) + ": " + cause;
  }
}
