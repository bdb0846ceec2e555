package dev.pluginhost.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.serve.access.NamedTokens;
import dev.pluginhost.serve.http.Grant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code token}: prints the admin token, and keeps the named ones. It needs no running host. */
@Command(
    description = {
      "Print the admin token, or manage limited ones.",
      "Agents send a token as \"Authorization: Bearer TOKEN\"."
    })
final class TokenCommand implements Callable<Integer> {
  private static final int MAX_DAYS = 36_500;

  @Spec private @Nullable CommandSpec command;

  /** What a new token is for. */
  static final class Use {
    @Option(
        names = "--tools",
        paramLabel = "PATTERN",
        split = ",",
        description = "The tools that it may list and call, such as \"github_*\"; * is all.")
    private List<String> tools = new ArrayList<>();

    @Option(names = "--metrics", description = "It may read /metrics, and use no tool.")
    private boolean metrics;
  }

  @Override
  public Integer call() throws IOException {
    shell().print(shell().token().value());
    return 0;
  }

  @Command(description = "Make a token without admin rights, and print it this once.")
  int create(
      @Parameters(paramLabel = "NAME") String name,
      @ArgGroup(multiplicity = "1") Use use,
      @Option(
              names = "--directory",
              paramLabel = "DIR",
              description = "The one project that it reaches. Default: the current directory.")
          @Nullable Path directory,
      @Option(names = "--days", paramLabel = "N", description = "Let it expire after N days.")
          @Nullable Integer days)
      throws IOException {
    require(
        NamedTokens.isName(name),
        "A name is 1 to 64 of a-z, 0-9, _ and -, and begins with a letter or a digit");
    require(days == null || (days > 0 && days <= MAX_DAYS), "--days must be 1 to " + MAX_DAYS);
    require(!use.metrics || directory == null, "--metrics covers all projects; drop --directory");
    List<String> patterns = use.tools.stream().map(String::strip).toList();
    require(
        use.metrics || (!patterns.isEmpty() && !patterns.contains("")),
        "--tools has an empty pattern");
    Optional<Grant.Limits> limits =
        use.metrics
            ? Optional.empty()
            : Optional.of(new Grant.Limits(project(directory), patterns));
    shell().print(tokens().create(name, limits, Optional.ofNullable(days).map(Duration::ofDays)));
    return 0;
  }

  @Command(aliases = "ls", description = "Show what each named token allows.")
  int list(@Option(names = "--json", description = "Print JSON.") boolean json) {
    ArrayNode all = Json.array();
    NamedTokens tokens = tokens();
    for (String name : tokens.names()) {
      try {
        tokens.read(name).ifPresent(token -> all.add(token.describe()));
      } catch (IOException e) {
        all.addObject().put("name", name).put("error", Text.of(e));
      }
    }
    if (json) {
      shell().printJson(all);
    } else if (all.isEmpty()) {
      shell().print("There are no named tokens. \"plugin-host token create\" makes one");
    } else {
      shell()
          .printTable(
              Stream.concat(
                      Stream.of(List.of("NAME", "EXPIRES", "PROJECT", "ALLOWS")),
                      all.valueStream().map(TokenCommand::row))
                  .toList());
    }
    return all.valueStream().anyMatch(token -> token.has("error")) ? CommandException.FAILED : 0;
  }

  @Command(description = "Delete a named token. Running hosts refuse it from now on.")
  int revoke(@Parameters(paramLabel = "NAME") String name) throws IOException {
    if (!tokens().revoke(name)) {
      throw new CommandException(CommandException.FAILED, "No token is named \"" + name + "\"");
    }
    shell().print("Revoked " + name);
    return 0;
  }

  private static List<String> row(JsonNode token) {
    String allows =
        token.has("tools")
            ? token.path("tools").valueStream().map(JsonNode::asText).collect(joining(", "))
            : token.path("error").asText("/metrics");
    return List.of(
        token.path("name").asText(),
        token.path("expires").asText("-"),
        token.path("project").asText("-"),
        allows);
  }

  /** An absolute path need not exist here, since the token may be for a host elsewhere. */
  private Path project(@Nullable Path directory) throws IOException {
    if (directory == null || !directory.isAbsolute() || Files.exists(directory)) {
      return shell().directory(directory);
    }
    shell().err().println("Note: " + directory + " does not exist on this machine");
    return directory.normalize();
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new CommandException(CommandException.USAGE, otherwise);
    }
  }

  private NamedTokens tokens() {
    return new NamedTokens(shell().environment(), Instant::now);
  }

  private Shell shell() {
    return Shell.of(requireNonNull(command));
  }
}
