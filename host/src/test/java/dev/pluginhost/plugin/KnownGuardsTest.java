package dev.pluginhost.plugin;

import static dev.pluginhost.plugin.PluginWorld.get;
import static dev.pluginhost.plugin.PluginWorld.text;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.pluginhost.api.ToolCall;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.plugin.hooks.ThroughHooks;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testing.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A guard that no longer loads blocks calls, whatever has become of the host's files. */
class KnownGuardsTest {
  /** As the first release wrote it, with the fields that say nothing about guarding. */
  private static final String RELEASED_RECORD =
      "{\"version\":1,\"fingerprint\":\"f\",\"tools\":[],\"prompts\":[],\"parts\":[],\"guards\":true,\"editsDefinitions\":false}";

  @RegisterExtension final PluginWorld world = new PluginWorld();

  @Test
  void afterTheCacheIsDeleted() throws IOException {
    runWithGuard();
    delete(cache());

    assertBlockedByBrokenGuard();
  }

  @Test
  void whenTheCacheCannotBeWritten() throws IOException {
    TestFiles.write(cache(), "a file where a folder should be");
    runWithGuard();

    assertBlockedByBrokenGuard();
  }

  @Test
  void inAnotherProjectWhenTheStateCannotBeWritten() throws IOException {
    TestFiles.write(state(), "a file where a folder should be");
    runWithGuard();
    world.switchProject();

    assertBlockedByBrokenGuard();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"version\":", "{\"version\":1}", "{\"version\":99}"})
  void whenItsRecordIsDamaged(String content) throws IOException {
    runWithGuard();
    delete(cache());
    records().forEach(record -> TestFiles.write(record, content));

    assertBlockedByBrokenGuard();
  }

  @Test
  void whatTheFirstReleaseKeptInTheCacheIsMovedToTheState() throws IOException {
    Path guard = world.root().resolve("global/plugins/guard.fake");
    String name = Json.digest(TextNode.valueOf(guard.toString())).substring(0, 32) + ".json";
    TestFiles.write(cache().resolve("plugin-guards").resolve(name), RELEASED_RECORD);
    // A run that has nothing to do with that guard.
    world.put("other", TestPlugin::new);
    run();
    delete(cache());

    assertBlockedByBrokenGuard();
  }

  @Test
  void soIsWhatOnlyAProjectsCachedListSays() throws IOException {
    runWithGuard();
    delete(state());
    assertBlockedByBrokenGuard();
    delete(cache());

    assertBlockedByBrokenGuard();
  }

  @Test
  void aDeletedRecordIsWrittenAgain() throws IOException {
    runWithGuard();
    delete(state());
    run();
    delete(cache());

    assertBlockedByBrokenGuard();
  }

  @Test
  void whenAnUpgradeHasAnotherFileName() throws IOException {
    Path old = world.put("guard-1.0", () -> new TestPlugin().before(ToolCall::arguments));
    run();
    Files.delete(old);
    world.put("guard-1.1", () -> new TestPlugin().failing("syntax"));

    assertThat(run()).contains("checks every call", "syntax");
  }

  @Test
  void aPluginThatWasNeverAGuardOrIsNoLongerBlocksNothing() throws IOException {
    runWithGuard();
    records().forEach(record -> TestFiles.write(record, "damaged"));
    world.put("guard", TestPlugin::new);
    run();
    world.put("guard", () -> new TestPlugin().failing("syntax"));
    world.put("other", () -> new TestPlugin().failing("syntax"));

    assertThat(run()).isEqualTo("error: ran");
  }

  private void runWithGuard() throws IOException {
    world.put("guard", () -> new TestPlugin().before(ToolCall::arguments));
    assertThat(run()).isEqualTo("error: ran");
  }

  private void assertBlockedByBrokenGuard() throws IOException {
    world.put("guard", () -> new TestPlugin().failing("syntax"));
    assertThat(run()).contains("plugin guard checks every call", "syntax");
  }

  /** Starts a host, makes one call, and stops it. */
  private String run() {
    ProjectPlugins plugins = world.load();
    String answer =
        text(
            ThroughHooks.call(
                plugins,
                world.agent.invocation("a_echo", Json.object()),
                call -> completedFuture(Reply.toolError("ran"))));
    plugins.close();
    get(plugins.finished());
    return answer;
  }

  private List<Path> records() throws IOException {
    try (Stream<Path> files = Files.list(state().resolve("plugin-guards"))) {
      return files.toList();
    }
  }

  private Path cache() {
    return world.environment().cache();
  }

  private Path state() {
    return world.environment().state();
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
