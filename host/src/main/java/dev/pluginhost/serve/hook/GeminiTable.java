package dev.pluginhost.serve.hook;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.platform.HostIdentity;
import dev.pluginhost.serve.conversation.Gate;
import dev.pluginhost.serve.hook.HookTable.Trait;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gemini CLI's hooks and tools. */
final class GeminiTable extends HookTable {
  private static final String THE_HOSTS = "mcp_" + HostIdentity.NAME + "_";
  private static final String EDITS = "(write_file|replace)$";
  private static final Pattern URL = Pattern.compile("(?i)https?://\\S+");

  private static final Pattern UNTRUSTED =
      Pattern.compile("(?s)<untrusted_context[^>]*>\\n(?<text>.*)\\n</untrusted_context>");
  private static final Pattern SHELL_REPORT =
      Pattern.compile(
          "(?s)Output: (?:\\(empty\\)(?=\\n[A-Z]|$))?(?<text>.*?)(?:\\nExit Code: (?<exit>-?\\d{1,9}))?"
              + "(?:\\nSignal: \\w+)?(?:\\nBackground PIDs: [\\d, ]+)?"
              + "(?:\\nProcess Group PGID: \\d+)?");

  private static final List<HookEvent> EVENTS =
      List.of(
          HookEvent.of("BeforeTool", Moment.BEFORE).matching("^(?!" + THE_HOSTS + ")"),
          HookEvent.of("AfterTool", Moment.AFTER).matching("^(?!" + THE_HOSTS + "|" + EDITS + ")"),
          HookEvent.of("AfterTool", Moment.AFTER).matching("^" + EDITS).behind(Gate.EDIT),
          HookEvent.of("BeforeAgent", Moment.PROMPT),
          HookEvent.of("AfterAgent", Moment.IDLE),
          // "auto" comes before every request, whether or not anything is then compressed.
          HookEvent.of("PreCompress", Moment.COMPACTING).matching("manual"),
          HookEvent.of("SessionEnd", Moment.END).matching("clear"));

  private static final List<ToolRow> TOOLS =
      List.of(
          ToolRow.of("bash", "run_shell_command")
              .renaming("dir_path", "workdir")
              .readBy(ToolRow::withWholePaths),
          ToolRow.of("read", "read_file")
              .renaming("file_path", "filePath")
              .renaming("start_line", "offset")
              .readBy(GeminiTable::withLimit),
          ToolRow.of("read", "read_many_files").readBy(GeminiTable::eachPath),
          ToolRow.of("write", "write_file")
              .renaming("file_path", "filePath")
              .readBy(ToolRow::withWholePaths),
          ToolRow.of("edit", "replace")
              .renaming("file_path", "filePath")
              .renaming("old_string", "oldString")
              .renaming("new_string", "newString")
              .renaming("allow_multiple", "replaceAll")
              .readBy(ToolRow::withWholePaths),
          ToolRow.of("grep", "grep_search")
              .renaming("dir_path", "path")
              .renaming("include_pattern", "include"),
          ToolRow.of("glob", "glob").renaming("dir_path", "path"),
          ToolRow.of("list", "list_directory").renaming("dir_path", "path"),
          ToolRow.of("webfetch", "web_fetch").readBy(GeminiTable::eachUrl),
          ToolRow.of("websearch", "google_web_search"),
          ToolRow.of("task", "invoke_agent").renaming("agent_name", "subagent_type"),
          ToolRow.of("question", "ask_user"),
          ToolRow.of("skill", "activate_skill"),
          ToolRow.of("todowrite", "write_todos"));

  GeminiTable() {
    super("gemini", EnumSet.of(Trait.READS_GATES), EVENTS, TOOLS);
  }

  @Override
  Optional<ToolRow> toolIn(JsonNode input) {
    JsonNode mcp = input.path("mcp_context");
    return mcp.isObject()
        ? ofServer(mcp.path("server_name").asText(), mcp.path("tool_name").asText())
        : Optional.of(builtIn(input.path("tool_name").asText()));
  }

  @Override
  ObjectNode deny(String reason) {
    return Json.object().put("decision", "deny").put("reason", reason);
  }

  @Override
  ObjectNode runWith(ObjectNode arguments) {
    return specific("BeforeTool", Json.object().set("tool_input", arguments));
  }

  @Override
  ToolOutput outputIn(JsonNode input, String tool) {
    JsonNode response = input.path("tool_response");
    String text = ToolOutput.textOf(response.path("llmContent"));
    ToolOutput output =
        ToolOutput.withheldBy("deny", text, response.hasNonNull("error")).within(UNTRUSTED);
    Matcher report = SHELL_REPORT.matcher(output.text());
    if (!tool.equals("bash") || !report.matches()) {
      return output;
    }
    output.metadata().put("exit", Integer.parseInt(requireNonNullElse(report.group("exit"), "0")));
    return output.within(SHELL_REPORT);
  }

  private static List<ShownCall> withLimit(ToolRow row, ObjectNode own, Place place) {
    ShownCall call = row.whole(own).withAbsolute("filePath", place);
    int lines = own.path("end_line").asInt() - own.path("start_line").asInt(1) + 1;
    return List.of(own.hasNonNull("end_line") ? call.with("limit", IntNode.valueOf(lines)) : call);
  }

  private static List<ShownCall> eachPath(ToolRow row, ObjectNode own, Place place) {
    if (own.path("include").isEmpty()) {
      return List.of(row.whole(own));
    }
    return own.path("include")
        .valueStream()
        .map(JsonNode::asText)
        // A pattern is no path on Windows.
        .map(path -> path.matches(".*[*?].*") ? path : place.absolute(path))
        .map(path -> ShownCall.derived(row.shownAs(), Json.object().put("filePath", path)))
        .toList();
  }

  /** The tool finds its URLs in a sentence. */
  private static List<ShownCall> eachUrl(ToolRow row, ObjectNode own, Place place) {
    List<ShownCall> calls =
        URL.matcher(own.path("prompt").asText())
            .results()
            .map(url -> ShownCall.derived(row.shownAs(), own.deepCopy().put("url", url.group())))
            .toList();
    return calls.isEmpty() || own.has("url") ? List.of(row.whole(own)) : calls;
  }
}
