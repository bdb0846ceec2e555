package dev.pluginhost.cli.tools;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.protocol.message.ListKind;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tools}: the list that agents get, a part of it, or one tool in full. */
@Command(description = "List the tools that agents see, or show one tool's arguments.")
public final class ToolsCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "A server, a plugin or a tool.")
  private @Nullable String name;

  @Override
  public Integer call() throws IOException {
    Shell shell = options.shell();
    Catalogue tools;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      project.awaitStart(server -> Owners.mayOwn(server, name));
      tools = select(project.client(), shell);
    }
    Optional<JsonNode> one = Optional.ofNullable(name).flatMap(tools::find);
    if (options.json()) {
      shell.printJson(tools.body());
    } else if (one.isPresent() && tools.items().size() == 1) {
      describe(shell, one.get(), tools.ownerOf(one.get()));
    } else if (tools.items().isEmpty()) {
      shell.note("There are no tools" + (name == null ? "" : " from " + name));
    } else {
      shell.printTable(
          tools.items().stream()
              .map(tool -> List.of(tools.nameOf(tool), Catalogue.summary(tool)))
              .toList());
    }
    return 0;
  }

  private Catalogue select(HostClient project, Shell shell) throws IOException {
    if (name == null) {
      Catalogue shown = new Catalogue(ListKind.TOOLS, project.get("/api/tool"));
      Owners.of(project).warnOfAll(shell);
      return shown;
    }
    Catalogue all = Catalogue.of(project, ListKind.TOOLS);
    Owners owners = Owners.of(project);
    Optional<JsonNode> tool = all.find(name);
    Catalogue chosen =
        tool.isPresent()
            ? all.named(name)
            : owners.select(all, name, all.names(), "tool, server or plugin");
    List<String> namesakes = all.ownedBy(name).names();
    if (tool.isPresent() && !namesakes.isEmpty() && !namesakes.equals(List.of(name))) {
      // A plugin is often named after one of its tools.
      shell.note("The tools from " + name + " are " + String.join(", ", namesakes));
    }
    owners.warnOf(tool.isPresent() ? all.ownerOf(tool.get()).path("name").asText() : name, shell);
    return chosen;
  }

  private static void describe(Shell shell, JsonNode tool, JsonNode owner) {
    shell.print(Content.describeTool(tool));
    String from =
        owner.isObject()
            ? "It is from the %s %s. "
                .formatted(owner.path("type").asText(), owner.path("name").asText())
            : "";
    String arguments =
        new Schema(tool.path("inputSchema"))
            .required().stream().map(key -> " " + key + "=...").collect(joining());
    shell.print("\n" + from + "To call it:");
    shell.print("  plugin-host call " + tool.path("name").asText() + arguments);
  }
}
