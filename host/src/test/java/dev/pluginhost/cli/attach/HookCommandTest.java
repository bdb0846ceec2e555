package dev.pluginhost.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.plugin.jar.PluginJars;
import dev.pluginhost.serve.hook.HookTables;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HookCommandTest {
  private static final String GUARD =
      """
      public List<BeforeHook> beforeHooks() {
        return List.of(call -> {
          Map<String, Object> arguments = new TreeMap<>(call.arguments());
          if (arguments.toString().contains("forbidden")) {
            throw new IllegalStateException(call.sessionId() + " " + call.tool() + " " + arguments);
          }
          arguments.replace("newString", "rude", "polite");
          arguments.replace("command", "ls", "ls -l");
          return arguments;
        });
      }
      """;

  @RegisterExtension final World world = AgentWorlds.create();
  private Duration patience = Wait.LIMIT;

  @Test
  void pluginsSeeClaudesCallsUnderOpenCodesNames() throws IOException {
    TestFiles.write(
        world.configFolder.resolve("plugins/guard.jar"),
        PluginJars.jar(PluginJars.plugin(world.root, GUARD)));
    world.start();

    assertThat(denial("Bash", "{\"command\": \"forbidden\"}"))
        .contains("s1 bash {command=forbidden}");
    assertThat(denial("Read", "{\"file_path\": \"forbidden\"}"))
        .contains("read {filePath=forbidden}");
    assertThat(denial("NotebookEdit", "{\"notebook_path\": \"forbidden\"}"))
        .contains("edit {filePath=");
    assertThat(denial("mcp__git_hub__push", "{\"to\": \"forbidden\"}"))
        .contains("git_hub_push {to=");
    assertThat(answer("Bash", "{\"command\": \"pwd\"}")).as("no objection").isEmpty();
    assertThat(answer("mcp__plugin-host__a_push", "{\"to\": \"forbidden\"}"))
        .as("checked when it arrives")
        .isEmpty();
    assertThat(answer("Edit", "{\"file_path\": \"a\", \"new_string\": \"rude\"}"))
        .contains(
            TestFiles.json(
                "{\"updatedInput\": {\"file_path\": \"a\", \"new_string\": \"polite\"}}"));

    world.variables.put("CLAUDE_PROJECT_DIR", world.root.toString());
    assertThat(denial("Bash", "{\"command\": \"forbidden\"}")).contains("workdir=" + world.project);
    assertThat(answer("Bash", "{\"command\": \"ls\"}"))
        .contains(TestFiles.json("{\"updatedInput\": {\"command\": \"ls -l\"}}"));
  }

  @Test
  void aFailureThatNobodyForesawBlocks() {
    InputStream broken =
        new ByteArrayInputStream(new byte[0]) {
          @Override
          public byte[] readNBytes(int limit) {
            throw new UnsatisfiedLinkError("a library is blocked");
          }
        };
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Shell shell = new Shell(world.environment(), Optional.empty(), nowhere, nowhere);

    assertThat(HookCommand.answer(shell, HookTables.CLAUDE, broken, patience))
        .contains("\"deny\"", "a library is blocked");
  }

  @Test
  void aCallThatCannotBeCheckedIsBlockedWithAWayOut() {
    assertThat(denial("Bash", "{}")).contains("plugin-host uninstall claude");
    assertThat(answer("Bash", "7").orElseThrow().toString()).contains("\"deny\"", "tool_input");

    world.write("opencode.json", "{ broken");
    world.start();
    assertThat(answer("Bash", "{}").orElseThrow().toString()).contains("\"deny\"", "opencode.json");
  }

  @Test
  void aGuardThatHangsLetsNothingThrough() throws IOException {
    String guard =
        """
    public List<BeforeHook> beforeHooks() {
      return List.of(call -> new java.util.concurrent.CompletableFuture<Map<String, Object>>().get());
    }
    """;
    TestFiles.write(
        world.configFolder.resolve("plugins/guard.jar"),
        PluginJars.jar(PluginJars.plugin(world.root, guard)));
    world.start();
    patience = Duration.ofMillis(300);

    assertThat(answer("Bash", "{}").orElseThrow().toString()).contains("\"deny\"", "within 300 ms");
  }

  private String denial(String tool, String arguments) {
    ObjectNode output = answer(tool, arguments).orElseThrow();
    assertThat(output.path("permissionDecision").asText()).as("%s", output).isEqualTo("deny");
    return output.path("permissionDecisionReason").asText();
  }

  private Optional<ObjectNode> answer(String tool, String arguments) {
    String input =
        "{\"session_id\": \"s1\", \"cwd\": %s, \"tool_name\": \"%s\", \"tool_input\": %s}"
            .formatted(TextNode.valueOf(world.project.toString()), tool, arguments);
    PrintWriter nowhere = new PrintWriter(new StringWriter());
    String output =
        HookCommand.answer(
            new Shell(world.environment(), Optional.of(World.TOKEN), nowhere, nowhere),
            HookTables.CLAUDE,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            patience);
    return Optional.of(output)
        .filter(text -> !text.isEmpty())
        .map(
            text ->
                JsonLines.parse(text)
                    .withObjectProperty("hookSpecificOutput")
                    .without("hookEventName"));
  }
}
