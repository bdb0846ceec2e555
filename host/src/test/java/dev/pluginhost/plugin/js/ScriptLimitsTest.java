package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.resultOf;
import static dev.pluginhost.plugin.js.JsProject.textOf;
import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pluginhost.api.Event;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.testing.RecordedLog;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a script may have queued in the host, and the host in the script. */
@OnEachEngine
class ScriptLimitsTest {
  @AutoClose private final RecordedLog log = new RecordedLog();

  @ParameterizedTest
  @CsvSource({"1025, 1, 1024 open questions", "65, 1048576, 67108864 characters"})
  void requestsToTheHostPastALimitAreRefused(int count, int size, String limit, JsProject project)
      throws Exception {
    project.load(
        "plugins/asker.js",
        toolPlugin(
            "asks",
            """
            const question = {permission: 'edit', patterns: ['x'.repeat(%d)]}
            await Promise.all(Array.from({length: %d}, () => context.ask(question)))
            """
                .formatted(size, count),
            "calm",
            "return 'calm'"));
    Invocation nobodyAnswers =
        new Invocation(
            "asks", Json.object(), project, (permission, patterns) -> new CompletableFuture<>());

    CompletableFuture<Reply> reply = project.tool("asks").handler().call(nobodyAnswers);

    assertThat(textOf(resultOf(reply))).contains("reached its limit of " + limit);
    assertThat(project.text("calm")).isEqualTo("calm");
  }

  @Test
  void aScriptThatIsFarBehindLosesEventsButNoCalls(JsProject project) throws Exception {
    project.load(
        "plugins/slow.js",
        "import fs from 'node:fs';"
            + toolPlugin(
                "blocks",
                """
                context.metadata({title: 'in'})
                const never = new Int32Array(new SharedArrayBuffer(4))
                while (!fs.existsSync('enough')) Atomics.wait(never, 0, 0, 10)
                return 'free'
                """));
    CompletableFuture<Reply> first = project.start("blocks", "{}");
    await().atMost(LIMIT).until(() -> project.progress.contains("in"));

    await()
        .atMost(LIMIT)
        .until(
            () -> {
              for (int i = 0; i < 600; i++) {
                project.plugins.publish(new Event("tick", Map.of()));
              }
              return log.text().contains("[slow] (it is 1000 events behind");
            });
    CompletableFuture<Reply> second = project.start("blocks", "{}");
    Files.createFile(project.directory.resolve("enough"));

    assertThat(textOf(resultOf(first))).isEqualTo("free");
    assertThat(textOf(resultOf(second))).isEqualTo("free");
  }

  @Test
  void aFloodThroughTheLoggingApiIsCutOff(JsProject project) throws Exception {
    project.load(
        "plugins/loud.js",
        toolPlugin(
            "logs",
            "for (let i = 0; i < 2500; i++) input.client.app.log({body: {level: 'debug', message: 'x'}}); return 'done'"));

    assertThat(project.text("logs")).isEqualTo("done");

    assertThat(log.text()).contains("[loud] (it prints too much");
  }

  @Test
  void onlySoManyImportsAreWatched(JsProject project) throws Exception {
    project.load(
        "plugins/seeker.js",
        "for (let i = 0; i < 1200; i++) try { require(`./absent${i}`) } catch {};"
            + toolPlugin("calm", "return 'calm'"));

    assertThat(log.text()).containsOnlyOnce("[seeker] It has imported over 10000 files");
    assertThat(project.text("calm")).isEqualTo("calm");
  }
}
