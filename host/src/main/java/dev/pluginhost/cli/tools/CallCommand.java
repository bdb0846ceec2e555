package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.project.catalogue.ToolId;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import dev.pluginhost.protocol.message.ListKind;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code call}: runs one tool, through the rules and hooks as an agent's call would go. */
@Command(description = "Call a tool, and print its result.")
public final class CallCommand implements Callable<Integer> {
  @Mixin private final HostOptions options = new HostOptions();

  @Parameters(index = "0", paramLabel = "TOOL", description = "As \"tools\" lists it.")
  private String tool = "";

  @Parameters(index = "1..*", paramLabel = Arguments.LABEL, description = Arguments.HELP)
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Arguments arguments = Arguments.parse(words);
    JsonNode result;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      result = resultOf(project.client(), typed(arguments, project));
    }
    if (options.json()) {
      options.shell().printJson(result);
    } else {
      Content.printResult(options.shell(), result);
    }
    return result.path("isError").asBoolean() ? CommandException.FAILED : 0;
  }

  private ObjectNode typed(Arguments arguments, ProjectSession project) throws IOException {
    if (!arguments.hasPairs()) {
      return arguments.untyped();
    }
    Optional<JsonNode> definition = definition(project.client());
    if (definition.isEmpty()) {
      // Its server may be slow to start, and a guessed type could change what the call does.
      project.awaitServers(server -> tool.startsWith(ToolId.prefixOf(server)));
      definition = definition(project.client());
    }
    return arguments.typedBy(definition.orElse(MissingNode.getInstance()).path("inputSchema"));
  }

  private Optional<JsonNode> definition(HostClient project) throws IOException {
    return new Catalogue(ListKind.TOOLS, project.get("/api/tool?name=" + HostClient.segment(tool)))
        .find(tool);
  }

  private JsonNode resultOf(HostClient project, ObjectNode arguments) throws IOException {
    Answer answer;
    try {
      answer =
          Answer.to(project, "/api/tool/" + HostClient.segment(tool), arguments, options.shell());
    } catch (ConnectException refused) {
      return errorResult(Undelivered.NOT_RUN, "The host has ended. The call did not run.");
    } catch (IOException cutOff) {
      return errorResult(
          Undelivered.MAY_HAVE_RUN,
          "The host ended before it answered. The call may have run; check before repeating it.");
    }
    if (answer.isFault() && answer.message().equals("Unknown tool: " + tool)) {
      List<String> listed = Catalogue.of(project, ListKind.TOOLS).names();
      Owners owners = Owners.of(project);
      String hint = owners.hintFor(tool, listed);
      if (hint.isEmpty()) {
        owners.warnOfAll(options.shell());
      }
      throw new CommandException(
          CommandException.FAILED,
          answer.message() + (hint.isEmpty() ? ". \"plugin-host tools\" lists them" : hint));
    }
    return answer.result();
  }

  private static JsonNode errorResult(Undelivered how, String text) {
    return ((Reply.Result) how.reply(true, text)).value();
  }
}
