package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.http.HostRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells running hosts which program is installed now. One that was started on demand makes way. */
final class Replacement {
  private Replacement() {}

  /** Returns the hosts that are ending. */
  static List<HostRecord> announce(Shell shell, Optional<Path> jar, Report report)
      throws IOException {
    List<HostRecord> ending = new ArrayList<>();
    for (HostRecord host : HostRecord.running(shell.environment())) {
      try {
        JsonNode answer =
            HostClient.connect(host, shell.token())
                .post("/api/replace", Json.object().put("jar", jar.map(Path::toString).orElse("")));
        if (answer.path("ending").asBoolean()) {
          ending.add(host);
          report.note("The host at " + host.url() + " ends as soon as its calls have finished.");
        } else if (jar.isPresent() && !host.release().equals(HostIdentity.VERSION)) {
          report.note(
              "The host at %s was started by hand and runs %s. Restart it to use this release."
                  .formatted(host.url(), host.release()));
        }
      } catch (IOException | CommandException e) {
        report.note("The host at " + host.url() + " keeps running: " + Text.of(e));
      }
    }
    return ending;
  }
}
