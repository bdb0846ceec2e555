package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.resultOf;
import static dev.pluginhost.plugin.js.JsProject.textOf;
import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus.State;
import dev.pluginhost.protocol.call.Reply;
import dev.pluginhost.protocol.call.Undelivered;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With a small worker of its own, which the last test kills. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WorkerFailureTest {
  /** Makes megabytes of garbage in each turn until it is told to stop, and keeps a count. */
  private static final String CHURNER =
      "let n = 0, enough = false;"
          + toolPlugin(
              "churn",
              """
              context.metadata({title: 'churning'})
              while (!enough) {
                for (let i = 0; i < 8; i++) new Uint8Array(1 << 20)
                await new Promise(setImmediate)
              }
              return String(++n)
              """,
              "enough",
              "enough = true; return String(++n)");

  private static JsHost host;
  private JsProject project;

  @BeforeAll
  static void startHost(@TempDir Path home) throws IOException {
    host = new JsHost(home, Map.of());
  }

  @AfterAll
  static void stopHost() {
    host.close();
  }

  @BeforeEach
  void newProject() throws IOException {
    project = host.newProject();
    project.settings = project.settings.with(Setting.PLUGIN_HEAP_MEGABYTES, IntNode.valueOf(192));
  }

  @AfterEach
  void closeProject() {
    project.close();
  }

  /**
   * In a global, a suspended function, a running one, a built-in, and in small objects. Those that
   * allocate fast stop at 115 MB, so that the outcome does not depend on who gets the processor.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (globalThis.all = new Map(); all.size < 230; await new Promise(setImmediate)) all.set(all.size, new Uint8Array(1 << 19)); await new Promise(() => {})",
        "const all = Array.from({length: 230}, () => Buffer.alloc(1 << 19)); await new Promise(r => setTimeout(r, 1e6))",
        "const all = Array.from({length: 230}, () => Buffer.alloc(1 << 19)); for (;;) {}",
        "Array.from({length: 231}, (_, i) => { while (i === 230) {} return new Uint8Array(1 << 19) })",
        "let list; for (;;) list = {next: list, a: {}, b: []}"
      })
  void thePluginThatHoldsTheHeapIsEndedAndNotOneThatMakesGarbage(String leak) throws Exception {
    project.write("plugins/churner.js", CHURNER);
    project.load("plugins/holder.js", toolPlugin("hold", leak, "calm", "return 'calm'"));
    CompletableFuture<Reply> churning = project.start("churn", "{}");
    await().atMost(LIMIT).until(() -> project.progress.contains("churning"));

    assertThat(project.failure("hold", "{}")).contains("holder", "it held more than any other");

    assertThat(project.text("enough")).isEqualTo("1");
    assertThat(textOf(resultOf(churning))).isEqualTo("2");
    assertThat(project.text("calm")).isEqualTo("calm");
  }

  /** Parsed code belongs to the engine that all plugins share. */
  @Test
  void aHeapThatNobodyCanBeShownToHoldBlamesNobody() throws Exception {
    project.load(
        "plugins/coder.js",
        toolPlugin(
            "code",
            "const all = [], names = 'a,'.repeat(1e4); for (;;) all.push(Function(`[${names}${all.length}]`))"));

    assertThat(project.failure("code", "{}")).contains("no single plugin could be shown");
  }

  @Test
  void callsThatWouldFillTheHeapAreRefused() throws Exception {
    project.load("plugins/sink.js", toolPlugin("size", "return String(args.text.length)"));

    CompletableFuture<Reply> call =
        project.start("size", "{'text': '%s'}".formatted("x".repeat(25 << 20)));

    assertThat(textOf(resultOf(call))).contains("did not run", "25165824 characters");
    assertThat(Undelivered.in(call.join())).contains(Undelivered.NOT_RUN);
    assertThat(project.text("size", "{'text': 'x'}")).isEqualTo("1");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aDeathAddsOneWorkerAndAllEndWithTheHost() throws Exception {
    List<String> names = List.of("a", "b", "c");
    for (String name : names) {
      project.write(
          "plugins/" + name + ".js",
          toolPlugin(
              name + "_wait",
              "context.metadata({title: 'in'}); await new Promise(() => {})",
              name + "_pid",
              "return String(process.pid)"));
    }
    project.open();
    String first = project.text("a_pid");
    List<CompletableFuture<Reply>> calls =
        names.stream().map(name -> project.start(name + "_wait", "{}")).toList();
    await().atMost(LIMIT).until(() -> project.progress.size() == names.size());

    ProcessHandle.of(Long.parseLong(first)).orElseThrow().destroyForcibly();

    for (CompletableFuture<Reply> call : calls) {
      assertThat(textOf(resultOf(call))).contains("its worker exited");
      assertThat(Undelivered.in(call.join())).contains(Undelivered.MAY_HAVE_RUN);
    }
    project.awaitState("a", State.DEGRADED);
    Set<String> workers = new HashSet<>();
    for (String name : names) {
      workers.add(project.text(name + "_pid"));
    }
    assertThat(workers).hasSize(2).doesNotContain(first);
    host.close();
    for (String pid : workers) {
      await().atMost(LIMIT).until(() -> ProcessHandle.of(Long.parseLong(pid)).isEmpty());
    }
  }
}
