package dev.pluginhost.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pluginhost.api.ServerEntry;
import dev.pluginhost.api.Tool;
import dev.pluginhost.api.ToolResult;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.plugin.TestPlugin;
import dev.pluginhost.plugin.jar.PluginJars;
import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.RecordedLog;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EmbeddedHostTest {
  /** Threads that the JDK starts on demand and keeps for the whole JVM. */
  private static final Pattern JDK_THREAD =
      Pattern.compile(
          "process reaper.*|ForkJoinPool\\.commonPool.*|CompletableFutureDelayScheduler");

  @RegisterExtension final World world = new World();

  @Test
  void servesPluginsAndServersAndLeavesNoThreadOrProcess() throws Exception {
    LocalFakeServer server = world.local("a");
    TestFiles.write(
        world.configFolder.resolve("plugins/notes.jar"),
        Files.readAllBytes(PluginJars.sample("notes-server")));
    TestPlugin plugin = TestPlugin.answering("mine", "answer");
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Long> children = new ArrayList<>();

    try (EmbeddedHost host =
        builder()
            .plugin("mine", Map.of("level", 1), () -> plugin)
            .server("a", ServerEntry.local(server.command().toArray(String[]::new)))
            .start()) {
      assertThat(host.call("mine", Map.of()).text()).isEqualTo("answer");
      children.add(Long.valueOf(host.call("a_pid", Map.of()).text()));
      children.add(Long.valueOf(host.call("notes_pid", Map.of()).text()));
      assertThat(host.tools())
          .extracting(tool -> tool.get("name"))
          .contains("mine", "a_echo", "notes_add");
      assertThat(host.plugins()).extracting(PluginStatus::id).containsExactly("mine", "notes");
      assertThat(children).allMatch(LocalFakeServer::isAlive);
    }

    assertThat(plugin.context.join().options()).containsEntry("level", 1);
    assertThat(plugin.closed).isDone();
    assertThat(children).noneMatch(LocalFakeServer::isAlive);
    Wait.untilAsserted(
        () ->
            assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .extracting(Thread::getName)
                .allMatch(JDK_THREAD.asMatchPredicate()));
  }

  @Test
  void pluginsRunInTheOrderTheyWereAdded() throws Exception {
    try (EmbeddedHost host =
        builder()
            .plugin(
                "z",
                () ->
                    appending("1")
                        .tool(
                            "echo",
                            call -> ToolResult.text(call.arguments().get("text").toString())))
            .plugin("a", () -> appending("2"))
            .start()) {
      assertThat(host.call("echo", Map.of("text", "0")).text()).isEqualTo("012");
    }
  }

  @Test
  void rulesApplyAndFailuresAreResults() throws Exception {
    world.configure(TestFiles.json("{'permission': {'risky': 'deny'}}"));
    try (EmbeddedHost host =
        builder().plugin("p", () -> TestPlugin.answering("risky", "ran")).start()) {
      assertThat(host.call("risky", Map.of()).text()).contains("denied");
      assertThat(host.call("absent", Map.of()))
          .matches(ToolResult::isError)
          .returns("Unknown tool: absent", ToolResult::text);
    }
  }

  @Test
  void anInterruptCancelsTheCall() throws Exception {
    Thread caller = Thread.currentThread();
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    Tool.Handler waits =
        call -> {
          call.onCancel(() -> cancelled.complete(null));
          caller.interrupt();
          return new CompletableFuture<ToolResult>().get();
        };
    try (EmbeddedHost host =
        builder().plugin("p", () -> new TestPlugin().tool("wait", waits)).start()) {
      assertThatThrownBy(() -> host.call("wait", Map.of()))
          .isInstanceOf(InterruptedException.class);
      Wait.get(cancelled);
    }
  }

  @Test
  void aBadConfigOrEntryStopsTheStartAndAClosedHostSaysSo() throws Exception {
    EmbeddedHost closed = builder().start();
    closed.close();
    assertThatThrownBy(closed::tools).hasMessage("The host is closed");
    assertThatThrownBy(builder().server("a", ServerEntry.local())::start)
        .hasMessageContaining("command");

    world.write("opencode.json", "{");
    assertThatThrownBy(builder()::start).hasMessageContaining("opencode.json");
  }

  @Test
  void secretsAreMaskedInTheProgramsOwnLog() throws Exception {
    world.variables.put("DB_PASSWORD", "from-the-environment");
    FakeServer server = world.remote("a");
    server.set(
        "extra-tools", "[{\"name\": \"from-the-environment, from-the-entry, from-the-options\"}]");
    ObjectNode config = World.configOf(server);
    config.withObject("/mcp/a/headers").put("X-Key", "from-the-entry");
    world.configure(config);
    RecordedLog log = world.closeLater(new RecordedLog());

    try (EmbeddedHost host =
        builder().plugin("p", Map.of("apiKey", "from-the-options"), TestPlugin::new).start()) {
      host.tools();
    }

    assertThat(log.text())
        .contains("tool \"***, ***, ***\" was repaired")
        .doesNotContain("from-the-");
  }

  private EmbeddedHost.Builder builder() {
    return EmbeddedHost.builder()
        .environment(world.variables)
        .home(world.home)
        .directory(world.project);
  }

  private static TestPlugin appending(String mark) {
    return new TestPlugin().before(call -> Map.of("text", call.arguments().get("text") + mark));
  }
}
