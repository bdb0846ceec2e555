package dev.pluginhost.cli.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.Shell;
import java.nio.file.Path;
import java.util.List;

/** What {@code install} or {@code uninstall} did: said as it happens, or as JSON at the end. */
final class Report {
  private final Shell shell;
  private final boolean json;
  private final ObjectNode body = Json.object();

  Report(Shell shell, boolean json) {
    this.shell = shell;
    this.json = json;
    List.of("agents", "files", "servers", "left", "notes").forEach(body::putArray);
  }

  void agent(Agent agent) {
    body.withArrayProperty("agents").add(agent.toString());
  }

  boolean hasAgents() {
    return !body.path("agents").isEmpty();
  }

  void program(Path jar) {
    body.put("program", jar.toString());
    say("The program is in " + jar);
  }

  void file(Edit.Outcome outcome) {
    ObjectNode item =
        add("files").put("path", outcome.file().toString()).put("change", outcome.change().label());
    outcome.backup().ifPresent(backup -> item.put("backup", backup.toString()));
    say(outcome.toString());
  }

  /** {@code change} is "adopted", "left" or "restored". */
  void server(OwnServer server, String change, String message) {
    ObjectNode item =
        add("servers").put("name", server.name()).put("change", change).put("message", message);
    if (!server.project().isEmpty()) {
      item.put("project", server.project());
    }
    say(message);
  }

  void left(Path path, String holds) {
    add("left").put("path", path.toString()).put("holds", holds);
    say("Left " + path + ": " + holds);
  }

  void note(String text) {
    body.withArrayProperty("notes").add(text);
    say(text);
  }

  void end() {
    if (json) {
      shell.printJson(body);
    }
  }

  private ObjectNode add(String list) {
    return body.withArrayProperty(list).addObject();
  }

  private void say(String text) {
    if (!json) {
      shell.print(text);
    }
  }
}
