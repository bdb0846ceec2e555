package dev.pluginhost.plugin.hooks;

import static dev.pluginhost.plugin.PluginWorld.await;
import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static dev.pluginhost.plugin.TestPlugin.answering;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.base.json.PlainJson;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus.State;
import dev.pluginhost.plugin.PluginWorld;
import dev.pluginhost.plugin.ProjectPlugins;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HookPipelineTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();
  private final List<Invocation> ran = new CopyOnWriteArrayList<>();
  private volatile Future<?> gate = completedFuture(null);

  @Test
  void withoutHooksACallStaysOnItsThread() throws IOException {
    world.put("a", () -> answering("tool", ""));

    assertThat(call(world.load(), "hi")).isDone();
  }

  @Test
  void hooksRunInPluginOrderAroundTheTool() throws IOException {
    world.put("project", "a", () -> marking("2"));
    world.put("global", "b", () -> marking("1"));

    assertThat(text(call(world.load(), "hi"))).isEqualTo("hi12<1<2");
  }

  @Test
  void aCallHasOneIdForItsHooksAndItsTool() throws IOException {
    List<String> ids = new CopyOnWriteArrayList<>();
    world.put(
        "a",
        () ->
            new TestPlugin()
                .before(
                    call -> {
                      ids.add(call.callId());
                      return call.arguments();
                    })
                .tool(
                    "t",
                    call -> {
                      ids.add(call.callId());
                      return ToolResult.text("");
                    })
                .after(
                    (call, result) -> {
                      ids.add(call.callId());
                      return result;
                    }));
    ProjectPlugins plugins = world.load();

    for (int i = 0; i < 2; i++) {
      get(
          ThroughHooks.call(
              plugins, invocation(""), plugins.contributions().tools().get(0).handler()));
    }

    assertThat(ids.subList(0, 3)).containsOnly(ids.get(0));
    assertThat(ids.subList(3, 6)).containsOnly(ids.get(3)).doesNotContain(ids.get(0));
  }

  @Test
  void hooksThatChangeNothingLoseNoDigit() throws IOException {
    world.put(
        "a", () -> new TestPlugin().before(ToolCall::arguments).after((call, result) -> result));
    String exact = "{\"z\":1.10,\"big\":123456789012345678901234567890,\"e\":1E+400,\"n\":null}";
    Invocation invocation = world.agent.invocation("t", (ObjectNode) Json.parse(exact));

    Reply reply =
        get(
            ThroughHooks.call(
                world.load(),
                invocation,
                passed -> completedFuture(new Reply.Result(passed.arguments()))));

    assertThat(((Reply.Result) reply).value()).hasToString(exact);
  }

  @Test
  void anExceptionBlocksTheCall() throws IOException {
    world.put("a", () -> marking("1"));
    world.put("guard", this::guard);
    ProjectPlugins plugins = world.load();

    assertThat(text(call(plugins, "forbidden")))
        .isEqualTo("error: The plugin guard blocked this call: not on my watch");
    assertThat(ran).isEmpty();
    assertThat(
            get(
                new HookPipeline(plugins)
                    .check(ThroughHooks.tracked(plugins, invocation("forbidden")))))
        .isInstanceOf(Verdict.Block.class);
    Verdict allowed =
        get(new HookPipeline(plugins).check(ThroughHooks.tracked(plugins, invocation("hi"))));
    assertThat(((Verdict.Allow) allowed).invocation().arguments().path("text").asText())
        .isEqualTo("hi1");
  }

  @Test
  void aFailingAfterHookWithholdsTheResultAndSaysThatTheToolRan() throws IOException {
    world.put("redactor", () -> new TestPlugin().after((call, result) -> null));

    assertThat(text(call(world.load(), "secret")))
        .contains("has run", "redactor")
        .doesNotContain("secret");
  }

  @Test
  void aHookThatHangsBlocksTheCallAtTheDeadline() throws IOException {
    world.set(Setting.EXECUTION_TIMEOUT, 1000);
    CompletableFuture<Void> entered = new CompletableFuture<>();
    world.put("a", () -> marking("1"));
    world.put(
        "stuck",
        () ->
            new TestPlugin()
                .before(
                    call -> {
                      entered.complete(null);
                      return new CompletableFuture<Map<String, Object>>().get();
                    }));
    CompletableFuture<Reply> reply = call(world.load(), "hi");
    get(entered);

    world.clock.advanceMillis(1000);

    assertThat(text(reply)).contains("a before-hook of the plugin stuck", "1000 ms");
    assertThat(ran).isEmpty();
  }

  @Test
  void cancellingReachesTheTool() throws IOException {
    world.put("a", () -> marking("1"));
    CompletableFuture<Reply> tool = new CompletableFuture<>();
    CompletableFuture<Reply> reply =
        ThroughHooks.call(
            world.load(),
            invocation(""),
            passed -> {
              ran.add(passed);
              return tool;
            });
    await(() -> assertThat(ran).hasSize(1));

    reply.cancel(true);

    await(() -> assertThat(tool).isCancelled());
  }

  @Test
  void noCallOvertakesAGuardThatIsLoading() throws IOException {
    CompletableFuture<Void> slow = new CompletableFuture<>();
    gate = slow;
    world.put("guard", this::guard);
    CompletableFuture<Reply> reply = call(world.open(), "forbidden");
    await(() -> assertThat(world.status("guard").state()).isEqualTo(State.LOADING));

    slow.complete(null);

    assertThat(text(reply)).contains("not on my watch");
  }

  @Test
  void afterTheWaitAPluginThatNeverLoadedIsPassedOver() throws IOException {
    gate = new CompletableFuture<>();
    world.put("guard", this::guard);

    assertThat(text(callAfterTheWait())).isEqualTo("hi");
  }

  @Test
  void afterTheWaitAKnownGuardBlocks() throws IOException {
    world.put("guard", this::guard);
    world.load();
    gate = new CompletableFuture<>();

    assertThat(text(callAfterTheWait())).contains("error", "plugin guard", "still loading");
    assertThat(ran).isEmpty();
  }

  @Test
  void aKnownGuardThatNoLongerLoadsBlocksUntilItIsRemoved() throws IOException {
    world.put("guard", this::guard);
    world.load().close();
    Path file = world.put("guard", () -> new TestPlugin().failing("syntax"));
    world.load();
    ProjectPlugins plugins = world.load();

    assertThat(text(call(plugins, "hi")))
        .contains("error", "plugin guard", "syntax", file.toString());
    Files.delete(file);
    world.eventually(() -> assertThat(text(call(plugins, "hi"))).isEqualTo("hi"));
  }

  @Test
  void aGuardKnownFromAnotherProjectBlocksUntilItLoads() throws IOException {
    world.put("guard", this::guard);
    world.load();
    world.switchProject();
    gate = CompletableFuture.failedFuture(new IOException("offline"));
    ProjectPlugins plugins = world.load();

    assertThat(text(call(plugins, "hi"))).contains("error", "plugin guard", "offline");
    gate = completedFuture(null);
    await(() -> assertThat(text(call(plugins, "hi"))).isEqualTo("hi"));
  }

  @Test
  void aPluginThatGaveUpItsHookBlocksNoOtherProject() throws IOException {
    world.put("guard", this::guard);
    world.load().close();
    world.put("guard", () -> new TestPlugin().startingAfter(gate));
    world.load();
    world.switchProject();
    gate = CompletableFuture.failedFuture(new IOException("offline"));

    assertThat(text(call(world.load(), "hi"))).isEqualTo("hi");
  }

  @Test
  void aCallKeepsItsHooksThroughAReload() throws IOException {
    TestPlugin old = marking("1");
    world.put("a", () -> old);
    ProjectPlugins plugins = world.load();
    CompletableFuture<Reply> tool = new CompletableFuture<>();
    CompletableFuture<Reply> reply = ThroughHooks.call(plugins, invocation(""), passed -> tool);

    world.put("a", () -> marking("2"));
    world.eventually(() -> assertThat(text(call(plugins, ""))).isEqualTo("2<2"));
    assertThat(old.closed).isNotDone();
    tool.complete(result("slow"));

    assertThat(text(reply)).isEqualTo("slow<1");
    get(old.closed);
  }

  @Test
  void closingAProjectLetsNoWaitingCallThrough() throws IOException {
    gate = new CompletableFuture<>();
    world.put("guard", this::guard);
    ProjectPlugins plugins = world.open();
    CompletableFuture<Reply> reply = call(plugins, "forbidden");

    plugins.close();

    assertThat(text(reply)).contains("closed");
    assertThat(ran).isEmpty();
  }

  private CompletableFuture<Reply> callAfterTheWait() {
    CompletableFuture<Reply> reply = call(world.open(), "hi");
    await(() -> assertThat(world.status("guard").state()).isEqualTo(State.LOADING));
    world.clock.advanceMillis(59_999);
    assertThat(reply).isNotDone();
    world.clock.advanceMillis(1);
    return reply;
  }

  private TestPlugin guard() {
    return new TestPlugin()
        .startingAfter(gate)
        .before(
            call -> {
              if (call.arguments().get("text").toString().startsWith("forbidden")) {
                throw new SecurityException("not on my watch");
              }
              return call.arguments();
            });
  }

  private static TestPlugin marking(String mark) {
    return new TestPlugin()
        .before(call -> Map.of("text", call.arguments().get("text") + mark))
        .after(
            (call, result) ->
                ToolResult.text(
                    PlainJson.tree(result.fields()).at("/content/0/text").asText() + "<" + mark));
  }

  private Invocation invocation(String text) {
    return world.agent.invocation("a_echo", Json.object().put("text", text));
  }

  private CompletableFuture<Reply> call(ProjectPlugins plugins, String text) {
    return ThroughHooks.call(
        plugins,
        invocation(text),
        passed -> {
          ran.add(passed);
          return completedFuture(result(passed.arguments().path("text").asText()));
        });
  }

  private static Reply result(String text) {
    return new Reply.Result(PlainJson.tree(ToolResult.text(text).fields()));
  }
}
