package dev.pluginhost.plugin;

import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.Prompt;
import dev.pluginhost.api.Tool;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.protocol.call.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ToolCallTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();
  private final CompletableFuture<ToolCall> running = new CompletableFuture<>();
  private final CompletableFuture<Void> interrupted = new CompletableFuture<>();
  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();

  @Test
  void aFailureNamesThePlugin() throws IOException {
    world.put(
        "kit",
        () ->
            new TestPlugin()
                .tool(
                    "throws",
                    call -> {
                      throw new IOException("disk full");
                    })
                .tool("nothing", call -> null)
                .tool("nan", call -> new ToolResult(Map.of("x", Double.NaN))));
    world.load();

    assertThat(world.call("throws")).isEqualTo("error: throws of the plugin kit failed: disk full");
    assertThat(world.call("nothing")).contains("plugin kit", "returned null");
    assertThat(world.call("nan")).contains("NaN is not a JSON number");
  }

  @Test
  void cancellingInterruptsTheToolAndRunsItsAction() throws IOException {
    CompletableFuture<Reply> reply = startWaitingTool();

    reply.cancel(true);

    get(interrupted);
    get(cancelled);
  }

  @Test
  void progressReachesTheAgentAndRestartsTheDeadline() throws IOException {
    world.set(Setting.EXECUTION_TIMEOUT, 1000);
    CompletableFuture<Reply> reply = startWaitingTool();

    world.clock.advanceMillis(999);
    get(running).progress("half");
    world.clock.advanceMillis(999);
    assertThat(reply).isNotDone();
    world.clock.advanceMillis(1);

    assertThat(text(reply)).contains("plugin kit", "1000 ms", "executionTimeout");
    assertThat(world.agent.progress)
        .singleElement()
        .hasToString("{\"progress\":1,\"message\":\"half\"}");
    get(interrupted);
    get(cancelled);
  }

  @Test
  void progressDoesNotOutlastTheCap() throws IOException {
    world.set(Setting.EXECUTION_TIMEOUT, 1000);
    world.set(Setting.EXECUTION_CAP, 1500);
    CompletableFuture<Reply> reply = startWaitingTool();

    world.clock.advanceMillis(900);
    get(running).progress("still here");
    world.clock.advanceMillis(600);

    assertThat(text(reply)).contains("executionCap");
  }

  @Test
  void aToolAsksByTheRulesOrDirectly() throws IOException {
    Tool.Handler asks =
        call ->
            ToolResult.text(
                call.ask("read", List.of("*"))
                    + " "
                    + call.ask("edit", List.of("*"))
                    + " "
                    + call.confirm("Sure?"));
    world.put("kit", () -> new TestPlugin().tool("asks", asks));
    world.load();

    assertThat(world.call("asks")).isEqualTo("true false true");
    assertThat(world.agent.questions).containsExactly("Sure?");
  }

  @Test
  void aPromptBecomesAUserMessage() throws IOException {
    TestPlugin plugin = new TestPlugin();
    plugin.prompts.add(
        new Prompt(Map.of("name", "review"), call -> "Review " + call.arguments().get("file")));
    world.put("kit", () -> plugin);
    PluginPrompt prompt = world.load().contributions().prompts().get(0);

    Reply reply =
        get(
            prompt
                .handler()
                .call(world.agent.invocation("review", Json.object().put("file", "a"))));

    assertThat(((Reply.Result) reply).value())
        .hasToString(
            "{\"messages\":[{\"role\":\"user\",\"content\":{\"type\":\"text\",\"text\":\"Review a\"}}]}");
  }

  private CompletableFuture<Reply> startWaitingTool() throws IOException {
    world.put("kit", () -> new TestPlugin().tool("wait", this::waitForEver));
    world.load();
    CompletableFuture<Reply> reply = world.start("wait", Json.object());
    get(running);
    return reply;
  }

  private ToolResult waitForEver(ToolCall call) throws ExecutionException {
    call.onCancel(() -> cancelled.complete(null));
    running.complete(call);
    try {
      return new CompletableFuture<ToolResult>().get();
    } catch (InterruptedException e) {
      interrupted.complete(null);
      return ToolResult.text("too late");
    }
  }
}
