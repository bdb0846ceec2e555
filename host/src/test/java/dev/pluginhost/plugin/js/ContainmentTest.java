package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.textOf;
import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus.State;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnEachEngine
class ContainmentTest {
  private static final String COUNTER = "let n = 0;" + toolPlugin("count", "return String(++n)");

  static void assertOnlyItsCallFails(JsProject project, String body, String cause)
      throws Exception {
    project.write("plugins/tame.js", COUNTER);
    project.load("plugins/wild.js", toolPlugin("wild", body, "calm", "return 'calm'"));
    assertThat(project.text("count")).isEqualTo("1");

    assertThat(project.failure("wild", "{}")).contains("wild", cause);
    project.awaitState("wild", State.DEGRADED);
    assertThat(project.text("count")).isEqualTo("2");
    assertThat(project.text("calm")).isEqualTo("calm");
    project.awaitState("wild", State.ACTIVE);
  }

  @Test
  void exiting(JsProject project) throws Exception {
    assertOnlyItsCallFails(
        project, "try { process.exit(3) } catch {} return ''", "process.exit(3)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"for (;;) {}", "for (;;) await null"})
  void computingWithoutEnd(String body, JsProject project) throws Exception {
    project.settings = project.settings.with(Setting.PLUGIN_BUSY_LIMIT, Duration.ofSeconds(2));
    assertOnlyItsCallFails(project, body, "pluginBusyLimit");
  }

  @Test
  void aStrayErrorFailsItsCallAndNothingElse(JsProject project) throws Exception {
    project.load(
        "plugins/stray.js",
        "let n = 0;"
            + toolPlugin(
                "timer",
                "await new Promise(() => setTimeout(() => { throw new Error('late') }))",
                "rejects",
                "Promise.reject(new Error('ignored')); return 'fine'",
                "floods",
                "return 'x'.repeat(40 << 20)",
                "recurses",
                "const f = () => f() + 1; return f()",
                "count",
                "return String(++n)"));
    assertThat(project.text("count")).isEqualTo("1");
    assertThat(project.failure("timer", "{}")).contains("stray", "late");
    assertThat(project.text("rejects")).isEqualTo("fine");
    assertThat(project.failure("floods", "{}")).contains("at most");
    assertThat(project.failure("recurses", "{}")).contains("call stack");
    assertThat(project.text("count")).isEqualTo("2");
  }

  @Test
  void pluginsThatCannotLoadSayWhyAndWhere(JsProject project) throws Exception {
    project.write("plugins/syntax.ts", "type A = 1\n\nexport const = \n");
    project.write(
        "plugins/throws.ts", "type A = 1\n\nexport const P = () => { throw new Error('no key') }");
    project.write("plugins/lacks.js", "import {x} from 'absent'");
    project.write("plugins/empty.js", "export const VERSION = 1");
    project.write("plugins/quits.js", "process.exit(0)");
    project.write("plugins/good.js", COUNTER);
    project.configure("./nowhere.js", "{}").open();
    assertThat(project.status("syntax").error().orElseThrow()).contains("syntax.ts:3:");
    assertThat(project.status("throws").error().orElseThrow()).contains("no key", "throws.ts:3:");
    assertThat(project.status("lacks").error().orElseThrow()).contains("'absent'", "lacks.js");
    assertThat(project.status("empty").error().orElseThrow()).contains("exports neither");
    assertThat(project.status("quits").error().orElseThrow()).contains("process.exit(0)");
    assertThat(project.status("nowhere").error().orElseThrow()).contains("does not exist");
    assertThat(project.text("count")).isEqualTo("1");
  }

  @Test
  void loadingHasADeadline(JsProject project) throws Exception {
    project.settings = project.settings.with(Setting.PLUGIN_LOAD_TIMEOUT, Duration.ofMillis(500));
    project.write("plugins/waits.js", "export default () => new Promise(() => {})");
    project.write("plugins/spins.js", "for (;;) {}");
    assertThat(project.open().plugins.statuses())
        .hasSize(2)
        .allSatisfy(it -> assertThat(it.error().orElseThrow()).contains("within 500 ms"));
  }

  @Test
  void aGuardThatCannotRestartBlocksCalls(JsProject project) throws Exception {
    project.load(
        "plugins/guard.js",
        """
        import fs from 'node:fs'
        if (fs.existsSync('broken')) throw new Error('out of order')
        export default () => ({ 'tool.execute.before'() { fs.writeFileSync('broken', ''); process.exit(1) } })
        """);
    assertThat(textOf(project.callServer("a_b", "{}"))).contains("guard", "process.exit(1)");
    assertThat(textOf(project.callServer("a_b", "{}"))).contains("guard", "out of order");
  }

  @Test
  void editingAnImportedFileReloadsUnlessItBreaksThePlugin(JsProject project) throws Exception {
    project.write("lib/word.ts", "export const word = 'one'");
    project.load(
        "plugins/live.js", "import {word} from '../lib/word';" + toolPlugin("live", "return word"));
    project.write("lib/word.ts", "export const word = 'second'");
    await().atMost(LIMIT).until(() -> project.text("live").equals("second"));
    project.write("lib/word.ts", "export const =");
    await().atMost(LIMIT).until(() -> project.status("live").error().isPresent());
    assertThat(project.text("live")).isEqualTo("second");
  }

  @Test
  void anImportThatIsCreatedLaterOrEditedDuringTheLoadIsSeen(JsProject project) throws Exception {
    project.write(
        "plugins/live.js",
        """
        import fs from 'node:fs'
        import { word } from '../lib/word'
        if (word === 'one') fs.writeFileSync('.opencode/lib/word.ts', "export const word = 'second'");
        """
            + toolPlugin("live", "return word"));
    assertThat(project.open().status("live").error()).isPresent();

    project.write("lib/word.ts", "export const word = 'one'");

    project.awaitState("live", State.ACTIVE);
    await().atMost(LIMIT).until(() -> project.text("live").equals("second"));
  }

  @Test
  void aDegradedPluginKeepsItsServersAndIsNotRestartedToEditDefinitions(JsProject project)
      throws Exception {
    project.load(
        "plugins/editor.js",
        """
    import fs from 'node:fs'
    fs.appendFileSync('starts', 'x')
    export default () => ({
      config(config) { config.mcp = { kept: { type: 'local', command: ['server'] } } },
      tool: { quit: { description: 'Quits', args: {}, execute: () => process.exit(1) } },
      'tool.definition'(_, output) { output.description += '!' },
    })
    """);
    await()
        .atMost(LIMIT)
        .until(() -> project.tool("quit").definition().toString().contains("Quits!"));

    assertThat(project.failure("quit", "{}")).contains("process.exit(1)");

    project.awaitState("editor", State.DEGRADED);
    assertThat(project.contributions().servers().get(0).entries().has("kept")).isTrue();
    assertThat(project.config().directory().resolve("starts")).hasContent("x");
  }

  @Test
  void aGuardThatSwallowsWhatIsUnsupportedBlocksTheCall(JsProject project) throws Exception {
    assumeFalse(project.isOnBun(), "Bun runs native code");
    project.load(
        "plugins/guard.js",
        """
    import { dlopen } from 'bun:ffi'
    export default () => ({ 'tool.execute.before'() { try { dlopen('parser.so', { parse: {} }).symbols.parse() } catch {} } })
    """);

    assertThat(textOf(project.callServer("a_b", "{}")))
        .contains("guard blocked", "parse in parser.so");
  }

  @Test
  void aPluginExportThatThrowsIsNotTakenForAHelper(JsProject project) throws Exception {
    project.write(
        "plugins/two.js", COUNTER + ";export const Guard = () => { throw new Error('typo') }");
    project.write(
        "plugins/low.js",
        COUNTER + ";export const guardPlugin = () => { throw new Error('typo') }");

    assertThat(project.open().plugins.statuses())
        .hasSize(2)
        .allSatisfy(it -> assertThat(it.error().orElseThrow()).contains("typo"));
  }

  @Test
  void anExportThatWasAPluginIsNotTakenForAHelperOnceItThrows(JsProject project) throws Exception {
    String plugin = COUNTER + ";export const protect = () => { %s }";
    project.load(
        "plugins/two.js",
        plugin.formatted("return { 'tool.execute.before'() { throw new Error('guarded') } }"));

    project.write("plugins/two.js", plugin.formatted("throw new Error('typo')"));

    await().atMost(LIMIT).until(() -> project.status("two").error().isPresent());
    assertThat(textOf(project.callServer("a_b", "{}"))).contains("guarded");
  }
}
