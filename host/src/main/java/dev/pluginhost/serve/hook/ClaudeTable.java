package dev.pluginhost.serve.hook;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.serve.hook.HookTable.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Claude Code's hooks and tools. */
final class ClaudeTable extends HookTable {
  private static final String NOT_THE_HOSTS = "^(?!mcp__" + HostIdentity.NAME + "__)";
  private static final Pattern EXIT_CODE = Pattern.compile("Exit code (\\d{1,9})\\n?");

  private static final List<HookEvent> EVENTS =
      List.of(
          HookEvent.of("PreToolUse", Moment.BEFORE).matching(NOT_THE_HOSTS),
          HookEvent.of("PostToolUse", Moment.AFTER).matching(NOT_THE_HOSTS),
          HookEvent.of("PostToolUseFailure", Moment.AFTER)
              .matching(NOT_THE_HOSTS)
              .alsoReading("error"),
          HookEvent.of("UserPromptSubmit", Moment.PROMPT),
          HookEvent.of("Stop", Moment.IDLE),
          HookEvent.of("PreCompact", Moment.COMPACTING),
          HookEvent.of("SessionStart", Moment.COMPACTED).matching("compact"),
          // At its exit Claude Code has closed the connection before it runs this hook.
          HookEvent.of("SessionEnd", Moment.END).matching("clear|resume"));

  private static final List<ToolRow> TOOLS =
      List.of(
          ToolRow.of("bash", "Bash", "PowerShell").readBy(ToolRow::inShell),
          ToolRow.of("bash", "Monitor").readBy(ClaudeTable::commandOrSocket),
          ToolRow.of("read", "Read").renaming("file_path", "filePath"),
          ToolRow.of("write", "Write").renaming("file_path", "filePath"),
          ToolRow.of("edit", "Edit", "MultiEdit")
              .renaming("file_path", "filePath")
              .renaming("old_string", "oldString")
              .renaming("new_string", "newString")
              .renaming("replace_all", "replaceAll")
              .readBy(ClaudeTable::eachEdit),
          ToolRow.of("edit", "NotebookEdit")
              .renaming("notebook_path", "filePath")
              .renaming("new_source", "newString"),
          ToolRow.of("grep", "Grep").renaming("glob", "include"),
          ToolRow.of("glob", "Glob"),
          ToolRow.of("list", "LS"),
          ToolRow.of("webfetch", "WebFetch"),
          ToolRow.of("websearch", "WebSearch"),
          ToolRow.of("todowrite", "TodoWrite"),
          ToolRow.of("task", "Agent"),
          ToolRow.of("question", "AskUserQuestion"),
          ToolRow.of("skill", "Skill").renaming("skill", "name"));

  ClaudeTable() {
    super(
        "claude",
        EnumSet.of(Trait.CALLS_TOOLS, Trait.REMEMBERS_CONTEXT, Trait.STEERS_COMPACTION),
        EVENTS,
        TOOLS);
  }

  @Override
  ToolOutput outputIn(JsonNode input, String tool) {
    if (input.path("hook_event_name").asText().equals("PostToolUseFailure")) {
      return failure(input.path("error").asText(), tool);
    }
    JsonNode response = input.path("tool_response");
    if (response instanceof ObjectNode fields) {
      return fieldsOf(fields, tool);
    }
    return success(
        ToolOutput.textOf(response),
        text ->
            Optional.of(response.isArray() ? withText(response, text) : TextNode.valueOf(text)));
  }

  /** To OpenCode a command that exits with an error is a tool that has worked. */
  private static ToolOutput failure(String error, String tool) {
    Matcher exit = EXIT_CODE.matcher(error);
    return tool.equals("bash") && exit.lookingAt()
        ? new ToolOutput(
            error.substring(exit.end()),
            false,
            Json.object().put("exit", Integer.parseInt(exit.group(1))),
            text -> Optional.empty())
        : new ToolOutput(error, true, Json.object(), text -> Optional.empty());
  }

  /** Claude Code takes a replacement only in the shape of the tool's own result. */
  private static ToolOutput fieldsOf(ObjectNode response, String tool) {
    if (response.has("stdout")) {
      return success(
          Stream.of(response.path("stdout").asText(), response.path("stderr").asText())
              .filter(text -> !text.isEmpty())
              .collect(joining("\n")),
          text -> Optional.of(response.deepCopy().put("stdout", text).put("stderr", "")));
    }
    if (tool.equals("edit") || tool.equals("write")) {
      // The response holds the whole file, which the model is not shown.
      return success("The file has been saved.", text -> Optional.empty());
    }
    for (String path : List.of("/file/content", "/content", "/result")) {
      JsonPointer field = JsonPointer.compile(path);
      if (response.at(field).isTextual()) {
        return success(
            response.at(field).asText(),
            text -> {
              ObjectNode copy = response.deepCopy();
              copy.withObject(field.head()).put(field.last().getMatchingProperty(), text);
              return Optional.of(copy);
            });
      }
    }
    return success(response.toString(), HookCall::structureIn);
  }

  private static ToolOutput success(String text, Function<String, Optional<JsonNode>> reshaped) {
    return new ToolOutput(
        text,
        false,
        Json.object(),
        other ->
            reshaped
                .apply(other)
                .map(it -> specific("PostToolUse", Json.object().set("updatedToolOutput", it))));
  }

  private static JsonNode withText(JsonNode parts, String text) {
    ArrayNode changed = Json.array().add(Json.object().put("type", "text").put("text", text));
    parts.valueStream().filter(part -> !part.has("text")).forEach(changed::add);
    return changed;
  }

  private static List<ShownCall> commandOrSocket(ToolRow row, ObjectNode own, Place place) {
    List<ShownCall> calls = new ArrayList<>();
    if (own.get("ws") instanceof ObjectNode socket) {
      calls.add(ToolRow.of("webfetch").whole(socket));
    }
    if (calls.isEmpty() || own.has("command")) {
      calls.addAll(ToolRow.inShell(row, own, place));
    }
    return calls;
  }

  private static List<ShownCall> eachEdit(ToolRow row, ObjectNode own, Place place) {
    List<ShownCall> calls = new ArrayList<>();
    for (JsonNode edit : own.path("edits")) {
      if (edit instanceof ObjectNode fields) {
        calls.add(row.whole(fields).with("filePath", own.path("file_path")));
      }
    }
    return calls.isEmpty() ? List.of(row.whole(own)) : calls;
  }
}
