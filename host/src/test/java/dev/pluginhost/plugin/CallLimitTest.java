package dev.pluginhost.plugin;

import static dev.pluginhost.plugin.PluginWorld.await;
import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.BeforeHook;
import dev.pluginhost.api.Prompt;
import dev.pluginhost.api.Tool;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.hooks.ThroughHooks;
import dev.pluginhost.protocol.call.CallHandler;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CallLimitTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();
  private final CompletableFuture<Void> release = new CompletableFuture<>();
  private final AtomicInteger stuck = new AtomicInteger();

  @AfterEach
  void letGo() {
    release.complete(null);
  }

  @Test
  void cancelledCallsThatDoNotReturnCountAgainstTheirPluginAlone() throws IOException {
    TestPlugin deaf = new TestPlugin().tool("hang", call -> hang());
    deaf.prompts.add(new Prompt(Map.of("name", "hello"), call -> "hello"));
    world.put("deaf", () -> deaf);
    world.put("other", () -> TestPlugin.answering("other", "here"));
    PluginPrompt prompt = world.load().contributions().prompts().get(0);

    List<CompletableFuture<Reply>> calls = upToTheLimit(() -> start("hang"));
    await(() -> assertThat(stuck).hasValue(CallLimit.MAX_OPEN));
    calls.forEach(call -> call.cancel(true));

    assertRefused(start("hang"), "hang of the plugin deaf did not run", "1024 open calls");
    assertThat(
            Undelivered.in(
                get(prompt.handler().call(world.agent.invocation("hello", Json.object())))))
        .contains(Undelivered.NOT_RUN);
    assertThat(stuck).hasValue(CallLimit.MAX_OPEN);
    assertThat(world.call("other")).isEqualTo("here");

    release.complete(null);
    await(() -> assertThat(world.call("hang")).isEqualTo("at last"));
  }

  @Test
  void cancelActionsThatDoNotReturnCountToo() throws IOException {
    AtomicInteger waiting = new AtomicInteger();
    Tool.Handler leavesAnAction =
        call -> {
          call.onCancel(this::hang);
          waiting.incrementAndGet();
          return new CompletableFuture<ToolResult>().get();
        };
    world.put("deaf", () -> new TestPlugin().tool("wait", leavesAnAction));
    world.load();
    List<CompletableFuture<Reply>> calls = upToTheLimit(() -> start("wait"));
    await(() -> assertThat(waiting).hasValue(CallLimit.MAX_OPEN));

    calls.forEach(call -> call.cancel(true));

    await(() -> assertThat(stuck).hasValue(CallLimit.MAX_OPEN));
    assertRefused(start("wait"), "1024 open calls");
  }

  @Test
  void aGuardAtItsLimitBlocksCalls() throws IOException {
    BeforeHook hangs =
        call -> {
          hang();
          return call.arguments();
        };
    world.put("guard", () -> TestPlugin.answering("own", "here").before(hangs));
    ProjectPlugins plugins = world.load();
    AtomicInteger ran = new AtomicInteger();
    CallHandler server = call -> completedFuture(Reply.toolError("run " + ran.incrementAndGet()));
    Supplier<CompletableFuture<Reply>> guarded =
        () -> ThroughHooks.call(plugins, world.agent.invocation("a_b", Json.object()), server);
    List<CompletableFuture<Reply>> calls = upToTheLimit(guarded);
    await(() -> assertThat(stuck).hasValue(CallLimit.MAX_OPEN));
    calls.forEach(call -> call.cancel(true));

    assertRefused(guarded.get(), "guard", "1024 open hook calls");
    assertThat(ran).hasValue(0);
    assertThat(world.call("own")).as("its tools have a limit of their own").isEqualTo("here");
  }

  @Test
  void callsThatWaitForALoadAreBoundedTooAndLeaveWhenCancelled() throws IOException {
    CompletableFuture<Void> gate = restartWithSlowLoad(new AtomicInteger());

    List<CompletableFuture<Reply>> calls = upToTheLimit(() -> start("tool"));
    assertRefused(start("tool"), "1024 open calls");
    calls.forEach(call -> call.cancel(true));
    CompletableFuture<Reply> next = start("tool");
    gate.complete(null);

    assertThat(text(next)).isEqualTo("here");
  }

  @Test
  void callsThatCameDuringALoadThatFailsShareOneMore() throws IOException {
    AtomicInteger loads = new AtomicInteger();
    CompletableFuture<Void> gate = restartWithSlowLoad(loads);
    List<CompletableFuture<Reply>> calls = Stream.generate(() -> start("tool")).limit(8).toList();

    gate.completeExceptionally(new IOException("no network"));

    calls.forEach(call -> assertRefused(call, "no network"));
    assertThat(loads).as("one by the first host, and two by the second").hasValue(3);
  }

  @Test
  void callsDoNotPileUpLoadsThatNeverReturn() throws IOException {
    AtomicInteger loads = new AtomicInteger();
    world.set(Setting.PLUGIN_LOAD_TIMEOUT, 1000);
    world.put(
        "deaf",
        () -> {
          if (loads.incrementAndGet() > 1) {
            hang();
          }
          return TestPlugin.answering("tool", "here");
        });
    world.load();
    world.open();
    await(() -> assertThat(world.toolNames()).contains("tool"));

    List<CompletableFuture<Reply>> calls = new ArrayList<>();
    for (int load = 1; load <= PluginSlot.MAX_STUCK_LOADS; load++) {
      int expected = load;
      calls.add(start("tool"));
      await(() -> assertThat(stuck).hasValue(expected));
      world.clock.advanceMillis(1000);
    }
    calls.forEach(call -> assertRefused(call, "pluginLoadTimeout"));

    assertRefused(start("tool"), "16 earlier loads have not returned");
    assertThat(stuck).hasValue(PluginSlot.MAX_STUCK_LOADS);
    release.complete(null);
    await(() -> assertThat(world.call("tool")).isEqualTo("here"));
  }

  /** Leaves a host that lists a plugin's saved tool, while the plugin waits for the result. */
  private CompletableFuture<Void> restartWithSlowLoad(AtomicInteger loads) throws IOException {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    world.put(
        "slow",
        () -> {
          TestPlugin plugin = TestPlugin.answering("tool", "here");
          return loads.incrementAndGet() == 1 ? plugin : plugin.startingAfter(gate);
        });
    world.load();
    world.open();
    await(() -> assertThat(world.toolNames()).contains("tool"));
    return gate;
  }

  /** Ignores interrupts. */
  private ToolResult hang() {
    stuck.incrementAndGet();
    release.join();
    return ToolResult.text("at last");
  }

  private CompletableFuture<Reply> start(String tool) {
    return world.start(tool, Json.object());
  }

  private static List<CompletableFuture<Reply>> upToTheLimit(
      Supplier<CompletableFuture<Reply>> call) {
    return Stream.generate(call).limit(CallLimit.MAX_OPEN).toList();
  }

  private static void assertRefused(CompletableFuture<Reply> reply, String... words) {
    assertThat(text(reply)).contains(words);
    assertThat(Undelivered.in(get(reply))).contains(Undelivered.NOT_RUN);
  }
}
