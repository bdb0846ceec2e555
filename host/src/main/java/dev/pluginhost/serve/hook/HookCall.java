package dev.pluginhost.serve.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import dev.pluginhost.base.concurrent.Futures;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.Text;
import dev.pluginhost.serve.conversation.HookQuestions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** One call of a hook by an agent: put to the host in OpenCode's terms, and answered in its own. */
public final class HookCall {
  /** Puts one of the {@link HookQuestions} to the host, and returns its answer. */
  @FunctionalInterface
  public interface Host {
    JsonNode ask(String question, ObjectNode request) throws IOException;
  }

  /** Less than the timeout that {@code install} writes, at which Gemini CLI runs the call. */
  public static final Duration PATIENCE = Duration.ofSeconds(150);

  /** The answer that changes nothing. */
  private static final JsonNode NOTHING = MissingNode.getInstance();

  private final HookTable table;
  private final JsonNode input;
  private final Optional<HookEvent> event;

  /** Input that names no event is taken for a call that is about to run, which is the safe side. */
  public HookCall(HookTable configured, JsonNode input) {
    this.table = HookTables.ofSender(configured, input);
    this.input = input;
    String name = input.path("hook_event_name").asText();
    this.event =
        table.events().stream()
            .filter(it -> name.isEmpty() ? it.moment() == Moment.BEFORE : is(it, name))
            .findFirst();
  }

  /** The object or array that {@code text} spells, if it does. */
  static Optional<JsonNode> structureIn(String text) {
    try {
      return Optional.of(Json.parse(text)).filter(JsonNode::isContainerNode);
    } catch (IOException plainText) {
      return Optional.empty();
    }
  }

  public String session() {
    return firstOf("session_id", "conversation_id").orElse(table.agent());
  }

  /** The directory in which the call runs, if the agent says. */
  public Optional<Path> cwd() {
    return firstOf("cwd").map(Path::of);
  }

  /** JSON, or a text node for plain text, or a missing node if there is nothing to say. */
  public JsonNode answer(Path project, Host host) throws IOException {
    if (event.isEmpty()) {
      return NOTHING;
    }
    Place place = new Place(cwd().orElse(project), project);
    Moment moment = event.get().moment();
    return switch (moment) {
      case BEFORE -> before(place, host);
      case AFTER -> after(place, host);
      case PROMPT, COMPACTING, COMPACTED, IDLE, END -> tell(moment, host);
    };
  }

  /**
   * The text that the agent is to read, whatever becomes of {@code answer}.
   *
   * @param patience after which the caller fails {@code answer} with a {@link TimeoutException}
   */
  public CompletableFuture<String> output(CompletableFuture<JsonNode> answer, Duration patience) {
    return answer
        .exceptionally(
            failure ->
                unanswered(
                    failure instanceof TimeoutException
                        ? "the plugins did not answer within " + Text.of(patience)
                        : Text.of(Futures.unwrap(failure))))
        .thenApply(output -> output.isContainerNode() ? output.toString() : output.asText());
  }

  /** The answer when the plugins cannot be asked. What they may have meant to stop is stopped. */
  public JsonNode unanswered(String reason) {
    String wayOut =
        "The user can run \"plugin-host doctor\" to find the cause, or \"plugin-host uninstall %s\" to work without plugins."
            .formatted(table.agent());
    Moment moment = event.map(HookEvent::moment).orElse(Moment.END);
    if (moment == Moment.BEFORE) {
      return table.deny(
          "plugin-host could not check this call, so it is blocked: %s. %s"
              .formatted(reason, wayOut));
    }
    ObjectNode warning =
        Json.object()
            .put(
                "systemMessage",
                "plugin-host could not run the plugins' hooks: %s. %s".formatted(reason, wayOut));
    if (moment != Moment.AFTER) {
      return warning;
    }
    return table
        .outputIn(input, table.toolIn(input).map(ToolRow::shownAs).orElse(""))
        .replacing()
        .apply(
            "The tool has run, but plugin-host could not check its result, which is withheld: %s. %s"
                .formatted(reason, wayOut))
        .orElse(warning);
  }

  private JsonNode before(Place place, Host host) throws IOException {
    ObjectNode own = arguments();
    List<ShownCall> calls;
    try {
      calls = show(own, place);
    } catch (UnreadableCallException e) {
      return table.deny("plugin-host could not check this call, since " + Text.of(e) + ".");
    }
    for (int i = 0; i < calls.size(); i++) {
      JsonNode verdict = host.ask(Moment.BEFORE.question(), request(calls, i));
      if (verdict.path("decision").asText().equals("block")) {
        return table.deny(verdict.path("reason").asText());
      }
      if (!(verdict.get("args") instanceof ObjectNode allowed)) {
        throw new IOException("the host gave no verdict");
      }
      Optional<String> stuck = calls.get(i).adopt(allowed);
      if (stuck.isPresent()) {
        return table.deny(
            "A plugin changed \"%s\", which cannot be changed in a call of %s, so the call is blocked."
                .formatted(stuck.get(), input.path("tool_name").asText()));
      }
    }
    return own.equals(arguments()) ? NOTHING : table.runWith(own);
  }

  private JsonNode after(Place place, Host host) throws IOException {
    List<ShownCall> calls = show(arguments(), place);
    if (calls.isEmpty()) {
      return NOTHING;
    }
    ToolOutput output = table.outputIn(input, calls.get(0).tool());
    String text = output.text();
    for (int i = 0; i < calls.size(); i++) {
      ObjectNode request = request(calls, i).put("output", text).put("isError", output.isError());
      request.set("metadata", output.metadata());
      text = host.ask(Moment.AFTER.question(), request).path("output").asText(text);
    }
    // An addition leaves the result as it is, where a replacement may make it look like a failure.
    if (text.startsWith(output.text())) {
      return context(text.substring(output.text().length()).strip());
    }
    Optional<ObjectNode> replaced = output.replacing().apply(text);
    return replaced.isPresent() ? replaced.get() : context(text);
  }

  private JsonNode tell(Moment moment, Host host) throws IOException {
    JsonNode answer =
        host.ask(
            moment.question(),
            request()
                .put("text", input.path("prompt").asText())
                .put("model", input.path("model").asText())
                .put("remembers", table.has(HookTable.Trait.REMEMBERS_CONTEXT))
                .put("heard", table.has(HookTable.Trait.STEERS_COMPACTION)));
    if (answer.path("decision").asText().equals("block")) {
      return answer;
    }
    String text = answer.path("context").asText();
    return moment == Moment.COMPACTING && !text.isEmpty() ? TextNode.valueOf(text) : context(text);
  }

  private JsonNode context(String text) {
    return text.isEmpty()
        ? NOTHING
        : HookTable.specific(
            event.orElseThrow().name(), Json.object().put("additionalContext", text));
  }

  private List<ShownCall> show(ObjectNode own, Place place) throws IOException {
    Optional<ToolRow> row = table.toolIn(input);
    return row.isPresent() ? row.get().show(own, place) : List.of();
  }

  private ObjectNode arguments() throws IOException {
    if (!input.path("tool_name").isTextual()
        || !(input.get("tool_input") instanceof ObjectNode arguments)) {
      throw new IOException("the hook's input needs \"tool_name\" and \"tool_input\"");
    }
    return arguments.deepCopy();
  }

  private ObjectNode request() {
    boolean gated = table.has(HookTable.Trait.READS_GATES);
    return Json.object().put("sessionID", session()).put("gated", gated);
  }

  private ObjectNode request(List<ShownCall> calls, int index) {
    ShownCall call = calls.get(index);
    ObjectNode request = request().put("tool", call.tool()).set("args", call.args());
    firstOf("tool_use_id")
        .ifPresent(id -> request.put("callID", calls.size() == 1 ? id : id + "_" + index));
    return request;
  }

  private Optional<String> firstOf(String... fields) {
    return Stream.of(fields)
        .map(field -> input.path(field).asText(""))
        .filter(text -> !text.isEmpty())
        .findFirst();
  }

  private static boolean is(HookEvent event, String name) {
    return Ascii.equalsIgnoreCase(event.name(), name);
  }
}
