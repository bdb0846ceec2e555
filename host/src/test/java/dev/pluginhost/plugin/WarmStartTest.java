package dev.pluginhost.plugin;

import static dev.pluginhost.plugin.PluginWorld.await;
import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static dev.pluginhost.plugin.TestPlugin.answering;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.api.ServerEntry;
import dev.pluginhost.api.Tool;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.PluginStatus.State;
import dev.pluginhost.protocol.call.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WarmStartTest {
  @RegisterExtension final PluginWorld world = new PluginWorld();
  private volatile Future<?> gate = completedFuture(null);

  @Test
  void listsTheSameBytesBeforeLoadingAndCallsWait() throws IOException {
    world.put("a", () -> answering("live", "one").startingAfter(gate));
    String cold = listing(world.load());

    CompletableFuture<Void> slow = new CompletableFuture<>();
    gate = slow;
    ProjectPlugins plugins = world.open();
    await(() -> assertThat(plugins.contributions().complete()).isTrue());

    assertThat(plugins.contributions().loading()).isTrue();
    assertThat(listing(plugins)).isEqualTo(cold);
    CompletableFuture<Reply> call = world.start("live", Json.object());
    assertThat(call).isNotDone();
    slow.complete(null);
    assertThat(text(call)).isEqualTo("one");
    assertThat(listing(plugins)).isEqualTo(cold);
  }

  @Test
  void theListingDoesNotShowTheOrderOfAMapOf() throws IOException {
    TestPlugin plugin = new TestPlugin();
    Map<String, Object> schema = Map.of("d", 1, "b", 2.5, "a", 3L, "c", true);
    plugin.tools.add(
        new Tool(Map.of("name", "t", "title", "T", "inputSchema", schema), call -> null));
    world.put("a", () -> plugin);

    assertThat(listing(world.load()))
        .isEqualTo(
            "{\"inputSchema\":{\"a\":3,\"b\":2.5,\"c\":true,\"d\":1,\"type\":\"object\"},\"name\":\"t\",\"title\":\"T\"}");
  }

  @Test
  void anEditedDefinitionStaysWhileItsEditorLoads() throws IOException {
    world.put("tool", () -> answering("live", "one"));
    world.put(
        "editor",
        () -> {
          TestPlugin editor = new TestPlugin().startingAfter(gate);
          editor.definitionHooks.add(tool -> Map.of("name", "renamed", "description", "Edited"));
          return editor;
        });
    ProjectPlugins cold = world.load();
    await(() -> assertThat(cold.contributions().complete()).isTrue());
    String edited = listing(cold);
    assertThat(edited).contains("Edited", "\"live\"");

    gate = new CompletableFuture<>();
    ProjectPlugins warm = world.open();
    await(() -> assertThat(world.status("tool").state()).isEqualTo(State.ACTIVE));

    assertThat(listing(warm)).isEqualTo(edited);
  }

  @Test
  void unchangedFilesThatFailAreDegradedAndACallTriesAgain() throws IOException {
    world.put("a", () -> answering("live", "one").startingAfter(gate));
    world.load();
    gate = CompletableFuture.failedFuture(new IOException("offline"));

    world.load();

    assertThat(world.status("a").state()).isEqualTo(State.DEGRADED);
    assertThat(world.call("live")).contains("did not run", "plugin a", "offline");
    gate = completedFuture(null);
    assertThat(world.call("live")).isEqualTo("one");
  }

  @Test
  void changedFilesThatFailListNothing() throws IOException {
    world.put("a", () -> answering("live", "one"));
    world.load().close();
    world.put("a", () -> new TestPlugin().failing("syntax"));

    world.load();

    assertThat(world.status("a").state()).isEqualTo(State.FAILED);
    assertThat(world.toolNames()).isEmpty();
  }

  @Test
  void recordsHoldNoSecretsAndMayBeDamaged() throws IOException {
    world.put(
        "a",
        () -> {
          TestPlugin plugin = answering("live", "one");
          plugin.servers.put("s", ServerEntry.remote("https://example.invalid/?key=hunter2"));
          return plugin;
        });
    world.addEntry("global/plugins/a.fake", Json.object().put("token", "hunter2"));
    ProjectPlugins plugins = world.load();
    plugins.close();
    get(plugins.finished());
    Path record = world.environment().cache().resolve("plugins").toFile().listFiles()[0].toPath();
    assertThat(record).content(UTF_8).contains("live").doesNotContain("hunter2");

    Files.writeString(record, "{\"version\":");
    world.load();

    assertThat(world.call("live")).isEqualTo("one");
  }

  private static String listing(ProjectPlugins plugins) {
    return plugins.contributions().tools().stream()
        .map(tool -> tool.definition().toString())
        .collect(joining("\n"));
  }
}
