package dev.pluginhost.plugin;

import static dev.pluginhost.plugin.PluginWorld.await;
import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static dev.pluginhost.plugin.TestPlugin.answering;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.Event;
import dev.pluginhost.api.PluginContext;
import dev.pluginhost.api.ServerEntry;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus.State;
import dev.pluginhost.protocol.call.Reply;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

class LoadingTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();

  @Test
  void loadsInParallelAndListsInAFixedOrder() throws IOException {
    TestPlugin last = answering("third", "");
    world.put("global", "a", () -> answering("first", "").startingAfter(last.context));
    world.put("global", "z", () -> answering("second", ""));
    world.put("project", "a", () -> last);

    world.load();

    assertThat(world.toolNames()).containsExactly("first", "second", "third");
  }

  @Test
  void twoPluginsMayShareANameButAProjectsCopyReplacesTheGlobalOne() throws IOException {
    world.put("global", "a", () -> answering("tool", "global"));
    world.put("project", "b", () -> answering("tool", "other"));
    world.put("project", "a", () -> answering("tool", "project"));

    world.load();

    assertThat(world.toolNames()).containsExactly("tool", "tool");
    assertThat(world.call("tool")).isEqualTo("project");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPluginThatIsFoundThriceLoadsOnceWithTheEntrysOptions() throws IOException {
    TestPlugin plugin = new TestPlugin();
    Path file = world.put("a", () -> plugin);
    Files.createSymbolicLink(file.resolveSibling("link.fake"), file);
    world.addEntry("global/plugins/a.fake", Json.object().put("level", 3));

    assertThat(world.load().statuses()).hasSize(1);
    assertThat(get(plugin.context).options()).containsEntry("level", 3);
  }

  @Test
  void aMinusSwitchesOffWhatCameBefore() throws IOException {
    world.put("x.one", () -> answering("one", ""));
    world.put("x.two", () -> answering("two", ""));
    world.put("xy", () -> answering("other", ""));
    world.addEntry("-x.*", Json.object());
    world.addEntry("global/plugins/x.two.fake", Json.object());

    world.load();

    assertThat(world.toolNames()).containsExactly("other", "two");
  }

  @Test
  void brokenPluginsAreNamedAndClosedWhileTheRestLoad() throws IOException {
    TestPlugin throwing = new TestPlugin().failing("no licence key");
    TestPlugin odd = new TestPlugin();
    odd.servers.put("s", ServerEntry.local("x").with("cwd", new File("x")));
    world.put("throws", () -> throwing);
    world.put(
        "overflows",
        () -> {
          throw new StackOverflowError();
        });
    world.put("odd", () -> odd);
    world.put("twice", () -> answering("t", "").tool("t", call -> null));
    world.put("good", () -> answering("fine", "fine"));

    world.load();

    assertThat(world.call("fine")).isEqualTo("fine");
    assertThat(world.status("throws").toJson().path("state").toString())
        .isEqualTo("{\"status\":\"failed\",\"error\":\"no licence key\"}");
    assertThat(world.status("overflows").error()).contains("java.lang.StackOverflowError");
    assertThat(world.status("odd").error().orElseThrow())
        .contains("java.io.File is not a JSON value");
    assertThat(world.status("twice").error()).contains("it offers the tool t twice");
    get(throwing.closed);
  }

  @Test
  void aPluginThatHangsIsInterruptedAtTheDeadline() throws IOException {
    world.set(Setting.PLUGIN_LOAD_TIMEOUT, 5000);
    TestPlugin hanging = new TestPlugin().startingAfter(new CompletableFuture<>());
    world.put("hangs", () -> hanging);
    world.put("good", () -> answering("fine", "fine"));
    ProjectPlugins plugins = world.open();
    get(hanging.context);
    await(() -> assertThat(world.call("fine")).isEqualTo("fine"));

    world.clock.advanceMillis(4999);
    assertThat(plugins.contributions().complete()).isFalse();
    assertThat(plugins.loaded()).isNotDone();
    world.clock.advanceMillis(1);

    get(plugins.loaded());
    assertThat(world.status("hangs").error().orElseThrow())
        .contains("5000 ms", "pluginLoadTimeout");
    assertThat(plugins.contributions().complete()).isTrue();
    get(hanging.closed);
  }

  @Test
  void readsContributionsAgainWhenAsked() throws IOException {
    TestPlugin plugin = new TestPlugin();
    world.put("a", () -> plugin);
    ProjectPlugins plugins = world.load();

    plugin.servers.put("lsp", ServerEntry.remote("unix:///s"));
    plugin.degradation = "it exited";
    get(plugin.context).contributionsChanged();

    await(() -> assertThat(plugins.contributions().servers()).hasSize(1));
    assertThat(plugins.contributions().servers().get(0).entries().at("/lsp/url").asText())
        .isEqualTo("unix:///s");
    assertThat(world.status("a").state()).isEqualTo(State.DEGRADED);
  }

  @Test
  void eventsWaitForTheStartAndComeInOrderDespiteAListenerThatThrows() throws IOException {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    TestPlugin plugin = new TestPlugin().startingAfter(gate);
    List<Object> heard = new CopyOnWriteArrayList<>();
    plugin.listeners.add(
        event -> {
          event.data().clear();
          throw new IOException("deaf");
        });
    plugin.listeners.add(event -> heard.add(event.data().get("name")));
    world.put("a", () -> plugin);
    ProjectPlugins plugins = world.open();
    PluginContext context = get(plugin.context);

    plugins.publish(
        new Event(
            "mcp.status.changed", Map.of("name", "x", "status", Map.of("status", "pending"))));
    plugins.publish(
        new Event("mcp.status.changed", Map.of("name", "y", "status", Map.of("status", "idle"))));
    gate.complete(null);
    plugins.publish(new Event("mcp.status.changed", Map.of("name", "x")));

    await(() -> assertThat(heard).containsExactly("x", "y", "x"));
    assertThat(context.servers()).isEqualTo(Map.of("y", Map.of("status", "idle")));
  }

  @Test
  void closingEndsCallsPluginsAndTimers() throws IOException {
    TestPlugin running =
        new TestPlugin().tool("wait", call -> new CompletableFuture<ToolResult>().get());
    TestPlugin loading = new TestPlugin().startingAfter(new CompletableFuture<>());
    world.put("running", () -> running);
    world.put("loading", () -> loading);
    ProjectPlugins plugins = world.open();
    get(loading.context);
    await(() -> assertThat(world.toolNames()).contains("wait"));
    CompletableFuture<Reply> call = world.start("wait", Json.object());

    plugins.close();

    assertThat(text(call)).startsWith("error").contains("the project closed");
    get(plugins.finished());
    assertThat(running.closed).isDone();
    assertThat(loading.closed).isDone();
    await(() -> assertThat(world.clock.pendingTimers()).isZero());
  }

  @Test
  void aPluginThatLackedANetworkIsTriedAgainLessAndLessOften() throws IOException {
    AtomicInteger tries = new AtomicInteger();
    world.put(
        "far",
        () -> {
          if (tries.incrementAndGet() < 3) {
            throw new UnavailableException("offline " + tries);
          }
          return answering("fine", "fine");
        });
    world.load();

    world.clock.advanceMillis(30_000);
    await(() -> assertThat(world.status("far").error()).contains("offline 2"));
    world.clock.advanceMillis(59_999);
    assertThat(tries).hasValue(2);
    world.clock.advanceMillis(1);

    await(() -> assertThat(world.toolNames()).containsExactly("fine"));
  }
}
