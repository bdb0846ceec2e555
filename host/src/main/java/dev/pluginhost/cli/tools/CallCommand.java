package dev.pluginhost.cli.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.cli.attach.HostEvents;
import dev.pluginhost.cli.client.CommandException;
import dev.pluginhost.cli.client.HostClient;
import dev.pluginhost.cli.client.HostOptions;
import dev.pluginhost.cli.client.ProjectSession;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code call}: runs one tool, through the rules and hooks as an agent's call would go. */
@Command(description = "Call a tool, and print its result.")
public final class CallCommand implements Callable<Integer> {
  /** The host then cancels the call when this process ends, by Ctrl-C or any other way. */
  private static final Map<String, String> BY_EVENT = Map.of("Accept", "text/event-stream");

  @Mixin private final HostOptions options = new HostOptions();

  @Parameters(index = "0", paramLabel = "TOOL")
  private String tool = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "JSON",
      description = "The arguments as an object; - reads them from standard input.")
  private String arguments = "{}";

  @Override
  public Integer call() throws IOException {
    JsonNode parsed = parseArguments();
    JsonNode result;
    try (ProjectSession project = options.project().reach()) {
      project.announce();
      result = resultOf(project.client(), parsed);
    }
    if (options.json()) {
      options.shell().printJson(result);
    } else if (result.path("content").isEmpty() && result.has("structuredContent")) {
      options.shell().printJson(result.path("structuredContent"));
    } else {
      result
          .path("content")
          .forEach(
              part ->
                  options
                      .shell()
                      .print(
                          part.path("text")
                              .asText("[" + part.path("type").asText() + "; --json shows it]")));
    }
    return result.path("isError").asBoolean() ? CommandException.FAILED : 0;
  }

  private JsonNode resultOf(HostClient host, JsonNode parsed) {
    JsonNode body;
    try {
      body =
          bodyOf(host.send("/api/tool/" + HostClient.segment(tool), BY_EVENT, Json.bytes(parsed)));
    } catch (ConnectException refused) {
      return errorResult(Undelivered.NOT_RUN, "The host has ended. The call did not run.");
    } catch (IOException cutOff) {
      return errorResult(
          Undelivered.MAY_HAVE_RUN,
          "The host ended before it answered. The call may have run; check before repeating it.");
    }
    if (!body.has("data")) {
      throw new CommandException(
          CommandException.FAILED, body.path("message").asText("The host gave no result"));
    }
    return body.path("data");
  }

  private static JsonNode bodyOf(HttpURLConnection response) throws IOException {
    if (!HostEvents.areIn(response)) {
      return HostClient.body(response);
    }
    List<JsonNode> events = new ArrayList<>();
    HostEvents.read(response, events::add);
    if (events.isEmpty()) {
      throw new EOFException();
    }
    return events.get(0);
  }

  private static JsonNode errorResult(Undelivered how, String text) {
    return ((Reply.Result) how.reply(true, text)).value();
  }

  private JsonNode parseArguments() {
    try {
      if ((arguments.equals("-") ? Json.parse(System.in.readAllBytes()) : Json.parse(arguments))
          instanceof ObjectNode object) {
        return object;
      }
      throw new CommandException(CommandException.USAGE, "The arguments must be a JSON object");
    } catch (IOException e) {
      throw new CommandException(
          CommandException.USAGE, "The arguments are not JSON: " + Json.reason(e));
    }
  }
}
