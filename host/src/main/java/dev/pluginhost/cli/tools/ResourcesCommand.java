package dev.pluginhost.cli.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.cli.client.Suggestions;
import dev.pluginhost.protocol.message.ListKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code resources}: lists servers' resources and templates, and reads one. */
@Command(description = "List the servers' resources, or read one.")
public final class ResourcesCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Parameters(arity = "0..1", paramLabel = "SERVER", description = "List only this server's.")
  private @Nullable String server;

  @Override
  public Integer call() throws IOException {
    return list(options, server);
  }

  @Command(aliases = "ls", hidden = true)
  int list(
      @Mixin HostOptions options,
      @Parameters(arity = "0..1", paramLabel = "SERVER") @Nullable String server)
      throws IOException {
    this.options.requireNoneBeforeSubcommand();
    Shell shell = options.shell();
    Catalogue resources;
    Catalogue templates;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      project.awaitStart(other -> Owners.mayOwn(other, server));
      resources = Catalogue.of(project.client(), ListKind.RESOURCES);
      templates = Catalogue.of(project.client(), ListKind.TEMPLATES);
      Owners owners = Owners.of(project.client());
      if (server == null) {
        owners.warnOfAll(shell);
      } else {
        resources = owners.select(resources, server, List.of(), "server");
        templates = templates.ownedBy(server);
        owners.warnOf(server, shell);
      }
    }
    if (options.json()) {
      ObjectNode body = resources.body().deepCopy();
      body.putArray("templates").addAll(templates.items());
      templates.body().path("owners").forEachEntry(body.withObjectProperty("owners")::set);
      shell.printJson(body);
    } else {
      print(shell, List.of(resources, templates));
    }
    return 0;
  }

  @Command(description = "Print a resource.")
  int read(
      @Mixin HostOptions options,
      @Parameters(paramLabel = "URI", description = "A listed one, or a template filled in.")
          String uri,
      @Option(
              names = {"-o", "--output"},
              paramLabel = "FILE",
              description = "Write its exact bytes to this file instead.")
          @Nullable Path file)
      throws IOException {
    this.options.requireNoneBeforeSubcommand();
    Shell shell = options.shell();
    JsonNode result;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      project.awaitStart();
      result = contentsOf(project.client(), uri, shell);
    }
    if (file != null) {
      save(result.path("contents"), shell.environment().directory().resolve(file), options);
    } else if (options.json()) {
      shell.printJson(result);
    } else {
      for (JsonNode part : result.path("contents")) {
        shell.print(
            part.path("text")
                .asText(
                    "[%s; --output FILE saves it]"
                        .formatted(part.path("mimeType").asText("binary"))));
      }
    }
    return 0;
  }

  private static JsonNode contentsOf(HostClient project, String uri, Shell shell)
      throws IOException {
    Answer answer = Answer.to(project, "/api/resource/read", Json.object().put("uri", uri), shell);
    if (answer.isFault()) {
      List<String> listed = Catalogue.of(project, ListKind.RESOURCES).names();
      if (!listed.contains(uri)) {
        throw new CommandException(
            CommandException.FAILED,
            "%s is not listed%s\n%s"
                .formatted(uri, Suggestions.forName(uri, listed), answer.message()));
      }
    }
    return answer.result();
  }

  private static void save(JsonNode contents, Path file, HostOptions options) throws IOException {
    if (contents.size() != 1) {
      throw new CommandException(
          CommandException.FAILED,
          "The resource has %d parts, and a file takes one; --json shows them"
              .formatted(contents.size()));
    }
    byte[] bytes = bytesOf(contents.path(0));
    Files.write(file, bytes);
    if (options.json()) {
      options
          .shell()
          .printJson(Json.object().put("file", file.toString()).put("bytes", bytes.length));
    } else {
      options.shell().print("Wrote %d bytes to %s".formatted(bytes.length, file));
    }
  }

  private static byte[] bytesOf(JsonNode part) {
    try {
      return part.has("blob")
          ? Base64.getDecoder().decode(part.path("blob").asText().replaceAll("\\s", ""))
          : part.path("text").asText().getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      throw new CommandException(CommandException.FAILED, "The server's blob is not Base64");
    }
  }

  private static void print(Shell shell, List<Catalogue> lists) {
    List<List<String>> rows = new ArrayList<>();
    for (Catalogue list : lists) {
      for (JsonNode item : list.items()) {
        rows.add(
            List.of(
                list.nameOf(item),
                list.ownerOf(item).path("name").asText(),
                item.path("mimeType").asText("-"),
                item.has("description") ? Catalogue.summary(item) : item.path("name").asText()));
      }
    }
    if (rows.isEmpty()) {
      shell.note("There are no resources");
    } else {
      rows.add(0, List.of("URI", "SERVER", "TYPE", "DESCRIPTION"));
      shell.printTable(rows);
    }
  }
}
