package dev.pluginhost.serve.hook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.testing.TestFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The inputs have the shapes that the real agents send. */
class HookCallTest {
  private static final Path PROJECT = Path.of("project").toAbsolutePath();
  private static final String PATCH =
      """
      *** Begin Patch
      *** Add File: new.txt
      +one
      +*** Delete File: only-text
      *** Update File: old.txt
      *** Move to: sub/../moved.txt
      @@
       same
      -before
      +after
      *** Delete File: gone.txt
      *** End Patch\
      """;

  private final List<ObjectNode> asked = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          claude | Monitor | {'command': 'x'} | bash {'command':'x'}
          claude | Monitor | {'ws': {'url': 'u'}} | webfetch {'url':'u'}
          claude | Read | {'file_path': 'a', 'filePath': 'decoy'} | read {'filePath':'a'}
          claude | MultiEdit | {'file_path': 'a', 'edits': [{'old_string': 'o'}, {}]} | edit {'oldString':'o','filePath':'a'}, edit {'filePath':'a'}
          claude | CronCreate | {} | croncreate {}
          claude | mcp__git_hub__push | {} | git_hub_push {}
          claude | mcp__plugin-host__a_push | {} | ``
          codex | mcp__plugin_host__a_push | {} | ``
          codex | view_image | {'path': 'a'} | read {'filePath':'~/a'}
          gemini | run_shell_command | {'command': 'x', 'dir_path': 'a'} | bash {'command':'x','workdir':'~/a'}
          gemini | read_file | {'file_path': 'a', 'start_line': 3, 'end_line': 4} | read {'filePath':'~/a','offset':3,'end_line':4,'limit':2}
          gemini | read_many_files | {'include': ['a', '*.md']} | read {'filePath':'~/a'}, read {'filePath':'*.md'}
          gemini | read_many_files | {'paths': ['a']} | read {'paths':['a']}
          gemini | web_fetch | {'prompt': 'see https://a.example'} | webfetch {'prompt':'see https://a.example','url':'https://a.example'}
          """)
  void pluginsSeeOpenCodesNames(String agent, String tool, String arguments, String seen) {
    HookTable table = HookTables.named(agent).orElseThrow();

    assertThat(before(table, call(tool, arguments), args -> {}).isMissingNode()).isTrue();
    assertThat(String.join(", ", shown())).isEqualTo(seen);
  }

  @Test
  void eachFileOfAPatchIsACallOfItsOwn() {
    before(HookTables.CODEX, patch(PATCH).put("tool_use_id", "c"), args -> {});

    assertThat(shown())
        .containsExactly(
            "write {'filePath':'~/new.txt','content':'one\\n*** Delete File: only-text\\n'}",
            "edit {'filePath':'~/old.txt','oldString':'same\\nbefore\\n','newString':'same\\nafter\\n'}",
            "write {'filePath':'~/moved.txt','content':'same\\nafter\\n'}",
            "edit {'filePath':'~/gone.txt','oldString':'','newString':''}");
    assertThat(asked).extracting(request -> request.path("callID")).doesNotHaveDuplicates();
  }

  @Test
  void aPatchThatCannotBeReadForCertainIsBlocked() {
    assertThat(before(HookTables.CODEX, patch("nothing"), args -> {}).toString())
        .contains("deny", "names no file");
    assertThat(
            before(
                    HookTables.CODEX,
                    patch(PATCH.replace("*** Delete File: g", " *** Delete File: g")),
                    args -> {})
                .toString())
        .contains("deny", "indented");
  }

  @Test
  void aChangeGoesBackInTheAgentsForm() {
    JsonNode patched =
        before(
            HookTables.CODEX,
            patch("*** Add File: a\n+x\n*** End Patch"),
            args -> args.put("content", "y\nz\n"));
    JsonNode replaced =
        before(
            HookTables.GEMINI,
            call("replace", "{'file_path': 'a'}"),
            args -> args.put("newString", "n"));

    assertThat(patched.at("/hookSpecificOutput/permissionDecision").asText()).isEqualTo("allow");
    assertThat(patched.at("/hookSpecificOutput/updatedInput/command").asText())
        .isEqualTo("*** Add File: a\n+y\n+z\n*** End Patch");
    assertThat(replaced.at("/hookSpecificOutput/tool_input"))
        .isEqualTo(TestFiles.json("{'file_path': 'a', 'new_string': 'n'}"));
  }

  @Test
  void aChangeThatTheAgentCannotMakeBlocksTheCall() {
    ObjectNode shell = call("Bash", "{'command': 'x'}");

    assertThat(
            before(HookTables.CLAUDE, shell, args -> args.put("workdir", "elsewhere")).toString())
        .contains("deny", "workdir");
    assertThat(
            before(HookTables.CLAUDE, shell, args -> args.put("workdir", PROJECT.toString()))
                .isMissingNode())
        .isTrue();
    assertThat(
            before(HookTables.CODEX, patch(PATCH), args -> args.put("newString", "n")).toString())
        .contains("deny", "newString");
  }

  @Test
  void cursorsCallsToClaudeCodesHookAreReadAsCursors() {
    for (String tool : List.of("Shell", "MCP:a_push")) {
      ObjectNode input =
          call(tool, "{'command': 'x'}").put("cursor_version", "3").put("conversation_id", "c");
      before(HookTables.CLAUDE, input.put("hook_event_name", "preToolUse"), args -> {});
      before(HookTables.CLAUDE, input.put("hook_event_name", "postToolUse"), args -> {});
    }

    assertThat(shown()).containsExactly("bash {'command':'x'}");
    assertThat(asked.get(0).path("sessionID").asText()).isEqualTo("c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          claude | PostToolUse | Bash | {'stdout': 'secret', 'stderr': '', 'interrupted': false} | {'stdout':'hidden','stderr':'','interrupted':false}
          claude | PostToolUse | Read | {'file': {'content': 'secret', 'numLines': 1}} | {'file':{'content':'hidden','numLines':1}}
          claude | PostToolUse | mcp__a__b | [{'type': 'text', 'text': 'secret'}] | [{'type':'text','text':'hidden'}]
          codex | PostToolUse | Bash | 'secret' | {'decision':'block','reason':'hidden'}
          gemini | AfterTool | run_shell_command | {'llmContent': '<untrusted_context>\\nOutput: secret\\nExit Code: 3\\n</untrusted_context>'} | 'reason':'<untrusted_context>\\nOutput: hidden\\nExit Code: 3\\n</untrusted_context>'
          """)
  void anAfterHookSeesThePlainOutputAndMayReplaceIt(
      String agent, String event, String tool, String response, String answer) {
    ObjectNode input = call(tool, "{}").put("hook_event_name", event);
    input.setAll(TestFiles.json("{'tool_response': " + response + "}"));

    JsonNode replaced =
        answer(
            HookTables.named(agent).orElseThrow(),
            input,
            request -> Json.object().put("output", "hidden"));

    assertThat(asked.get(0).path("output").asText()).isEqualTo("secret");
    assertThat(replaced.toString().replace('"', '\'')).contains(answer);
  }

  @Test
  void aCommandThatFailedHasAnOutputToWhichAHookMayAdd() {
    ObjectNode input =
        call("Bash", "{}")
            .put("hook_event_name", "PostToolUseFailure")
            .put("error", "Exit code 3\nout");

    JsonNode added =
        answer(HookTables.CLAUDE, input, request -> Json.object().put("output", "out\nhint"));

    assertThat(asked.get(0).at("/metadata/exit").asInt()).isEqualTo(3);
    assertThat(asked.get(0).path("isError").asBoolean()).isFalse();
    assertThat(added.at("/hookSpecificOutput/additionalContext").asText()).isEqualTo("hint");
  }

  @Test
  void withNoAnswerACallIsBlockedAResultIsWithheldAndATurnGoesOn() {
    ObjectNode input = call("read_file", "{}");

    assertThat(unanswered(input, "BeforeTool")).contains("deny", "why", "uninstall gemini");
    assertThat(unanswered(input, "AfterTool")).contains("deny", "has run");
    assertThat(unanswered(input, "AfterAgent")).contains("systemMessage").doesNotContain("deny");
  }

  private static String unanswered(ObjectNode input, String event) {
    return new HookCall(HookTables.GEMINI, input.put("hook_event_name", event))
        .unanswered("why")
        .toString();
  }

  private static ObjectNode call(String tool, String arguments) {
    return Json.object().put("tool_name", tool).set("tool_input", TestFiles.json(arguments));
  }

  private static ObjectNode patch(String text) {
    return Json.object()
        .put("tool_name", "apply_patch")
        .set("tool_input", Json.object().put("command", text));
  }

  private JsonNode before(HookTable table, ObjectNode input, Consumer<ObjectNode> hook) {
    return answer(
        table,
        input,
        request -> {
          ObjectNode args = request.withObjectProperty("args").deepCopy();
          hook.accept(args);
          return Json.object().put("decision", "allow").set("args", args);
        });
  }

  private JsonNode answer(HookTable table, ObjectNode input, UnaryOperator<ObjectNode> plugins) {
    HookCall.Host host =
        (route, request) -> {
          asked.add(request);
          return plugins.apply(request);
        };
    return TestFiles.unchecked(() -> new HookCall(table, input).answer(PROJECT, host));
  }

  /** With {@code ~} for the project. */
  private List<String> shown() {
    String project = TextNode.valueOf(PROJECT + File.separator).toString().replace("\"", "");
    return asked.stream()
        .map(request -> request.path("tool").asText() + " " + request.path("args"))
        .map(line -> line.replace(project, "~/").replace('"', '\''))
        .toList();
  }
}
