package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code tools}: the list that agents get. */
@Command(description = "List the tools that agents see.")
public final class ToolsCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Override
  public Integer call() throws IOException {
    JsonNode body;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      project.awaitStart();
      body = project.client().get("/api/tool");
    }
    if (options.json()) {
      options.shell().printJson(body);
    } else {
      options
          .shell()
          .printTable(
              body.path("data")
                  .valueStream()
                  .map(tool -> List.of(tool.path("name").asText(), summary(tool)))
                  .toList());
    }
    return 0;
  }

  private static String summary(JsonNode tool) {
    return Text.shorten(
        tool.path("description").asText().strip().lines().findFirst().orElse(""), 100);
  }
}
