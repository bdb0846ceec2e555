package dev.pluginhost.cli.servers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code mcp get}: one server's state, and its entry as the files add up to it. */
@Command(
    name = "get",
    description = "Show a server's state and entry, and where that is written. Secrets are masked.")
final class GetServerCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Parameters(paramLabel = "SERVER")
  private String name = "";

  @Override
  public Integer call() throws IOException {
    Shell shell = options.shell();
    try (ProjectSession project = options.project().reach()) {
      project.awaitStart(name::equals);
      Servers servers = Servers.caughtUp(project.client());
      JsonNode server = servers.get(name);
      List<JsonNode> values = servers.valuesOf(name, project.client());
      if (options.json()) {
        ObjectNode data = server.deepCopy();
        data.putArray("config").addAll(values);
        ObjectNode body = Json.object().set("location", servers.body().path("location"));
        shell.printJson(body.set("data", data));
      } else {
        shell.print(project.title());
        ServerTable.print(shell, List.of(server));
        print(shell, values);
      }
    }
    return 0;
  }

  private void print(Shell shell, List<JsonNode> values) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("KEY", "VALUE", "WRITTEN IN"));
    for (JsonNode row : values) {
      String key = row.path("key").asText();
      rows.add(
          List.of(
              key.substring(Math.min(key.length(), ("mcp." + name + ".").length())),
              row.path("value").toString(),
              row.path("origin").asText()));
    }
    shell.out().println();
    shell.printTable(rows);
  }
}
