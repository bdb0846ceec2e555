package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.protocol.message.ListKind;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code prompts}: lists the prompts of servers and plugins, and fills one in. */
@Command(description = "List the prompts, or fill one in.")
public final class PromptsCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "A server, a plugin or a prompt.")
  private @Nullable String name;

  @Override
  public Integer call() throws IOException {
    return list(options, name);
  }

  @Command(aliases = "ls", hidden = true)
  int list(
      @Mixin HostOptions options,
      @Parameters(arity = "0..1", paramLabel = "NAME") @Nullable String name)
      throws IOException {
    this.options.requireNoneBeforeSubcommand();
    Shell shell = options.shell();
    Catalogue prompts;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      project.awaitStart(server -> Owners.mayOwn(server, name));
      prompts = select(project.client(), name, shell);
    }
    Optional<JsonNode> one = Optional.ofNullable(name).flatMap(prompts::find);
    if (options.json()) {
      shell.printJson(prompts.body());
    } else if (one.isPresent()) {
      shell.print(Content.describe(one.get(), schemaOf(one.get())));
    } else if (prompts.items().isEmpty()) {
      shell.note("There are no prompts" + (name == null ? "" : " from " + name));
    } else {
      shell.printTable(
          prompts.items().stream()
              .map(prompt -> List.of(prompts.nameOf(prompt), Catalogue.summary(prompt)))
              .toList());
    }
    return 0;
  }

  @Command(description = "Print a prompt's messages.")
  int get(
      @Mixin HostOptions options,
      @Parameters(index = "0", paramLabel = "PROMPT", description = "As \"prompts\" lists it.")
          String prompt,
      @Parameters(index = "1..*", paramLabel = Arguments.LABEL, description = Arguments.HELP)
          @Nullable List<String> words)
      throws IOException {
    this.options.requireNoneBeforeSubcommand();
    Shell shell = options.shell();
    Arguments arguments = Arguments.parse(Objects.requireNonNullElse(words, List.of()));
    JsonNode result;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      project.awaitStart(server -> Owners.mayOwn(server, prompt));
      Catalogue all = Catalogue.of(project.client(), ListKind.PROMPTS);
      ObjectNode typed = arguments.typedBy(schemaOf(all.find(prompt).orElse(Json.object())));
      Answer answer =
          Answer.to(project.client(), "/api/prompt/" + HostClient.segment(prompt), typed, shell);
      if (answer.isFault() && answer.message().equals("Unknown prompt: " + prompt)) {
        throw new CommandException(
            CommandException.FAILED,
            answer.message() + Owners.of(project.client()).hintFor(prompt, all.names()));
      }
      result = answer.result();
    }
    if (options.json()) {
      shell.printJson(result);
    } else {
      JsonNode messages = result.path("messages");
      for (JsonNode message : messages) {
        String speaker = messages.size() > 1 ? message.path("role").asText() + ": " : "";
        shell.print(speaker + Content.textOf(message.path("content")));
      }
    }
    return 0;
  }

  private static Catalogue select(HostClient project, @Nullable String name, Shell shell)
      throws IOException {
    Catalogue all = Catalogue.of(project, ListKind.PROMPTS);
    Owners owners = Owners.of(project);
    if (name == null) {
      owners.warnOfAll(shell);
      return all;
    }
    owners.warnOf(name, shell);
    return all.find(name).isPresent()
        ? all.named(name)
        : owners.select(all, name, all.names(), "prompt, server or plugin");
  }

  /** A prompt's arguments are all text. */
  private static ObjectNode schemaOf(JsonNode prompt) {
    ObjectNode schema = Json.object();
    ObjectNode properties = schema.putObject("properties");
    ArrayNode required = schema.putArray("required");
    for (JsonNode argument : prompt.path("arguments")) {
      String name = argument.path("name").asText();
      properties
          .putObject(name)
          .put("type", "string")
          .put("description", argument.path("description").asText());
      if (argument.path("required").asBoolean()) {
        required.add(name);
      }
    }
    if (properties.isEmpty()) {
      schema.putObject("additionalProperties").put("type", "string");
    }
    return schema;
  }
}
