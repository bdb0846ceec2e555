package dev.pluginhost.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Secrets;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.ChosenProject;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.OpenScope;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.config.ConfigException;
import dev.pluginhost.config.ConfigFiles;
import dev.pluginhost.config.ProjectConfig;
import dev.pluginhost.config.ServerConfig;
import dev.pluginhost.config.SettingsSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code config}: what applies, and where each value was written. It needs no host, and runs
 * nothing.
 */
@Command(description = "Print the merged config with each value's origin. Secrets are masked.")
final class ConfigCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Option(
      names = "--schema",
      description = "Print the JSON Schema of the pluginHost settings instead.")
  private boolean schema;

  @Override
  public Integer call() throws IOException, ConfigException {
    Shell shell = options.shell();
    if (schema) {
      shell.printJson(SettingsSchema.build());
      return 0;
    }
    ChosenProject project = options.projectDespiteHost();
    // A bridge scope has neither the rules nor the origins of its entries.
    Optional<OpenScope> open =
        project.open().filter(scope -> scope.kind() != OpenScope.Kind.BRIDGE);
    JsonNode body =
        open.isPresent()
            ? open.get().client().get("/api/config")
            : readHere(shell, project.directory());
    TrustWarning.of(shell, project).ifPresent(body.withArrayProperty("warnings")::add);
    if (options.json()) {
      shell.printJson(body);
    } else {
      shell.print(project.title());
      shell.printTable(
          body.path("data")
              .valueStream()
              .map(
                  row ->
                      List.of(
                          row.path("key").asText(),
                          new String(Json.bytes(row.path("value")), UTF_8),
                          row.path("origin").asText()))
              .toList());
      body.path("warnings")
          .forEach(warning -> shell.err().println("warning: " + Text.oneLine(warning.asText())));
    }
    if (body.has("error")) {
      throw new ConfigException(
          body.path("error").asText()
              + "; the host keeps the last good config, which is the one shown");
    }
    return 0;
  }

  private static JsonNode readHere(Shell shell, Path directory) throws ConfigException {
    Secrets secrets = new Secrets();
    secrets.addAllIn(shell.environment().variables());
    ProjectConfig config = new ConfigFiles(shell.environment(), secrets, directory, true).load();
    ProjectConfig.Servers servers = config.servers(List.of());
    ObjectNode body = Json.object();
    body.putObject("location").put("directory", directory.toString());
    body.set("data", config.report(List.of()));
    ArrayNode warnings = body.putArray("warnings");
    Sets.union(config.warnings(), servers.warnings()).forEach(warnings::add);
    for (ServerConfig server : servers.all()) {
      if (server instanceof ServerConfig.Invalid invalid && invalid.enabled()) {
        warnings.add(invalid.problem());
      }
    }
    return body;
  }
}
