package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.json;
import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pluginhost.config.Setting;
import dev.pluginhost.plugin.PluginStatus.Engine;
import dev.pluginhost.plugin.PluginStatus.State;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which engine runs a plugin, with Bun at hand. */
@Tag("needs-node")
@ExtendWith(SharedWorker.class)
class EngineChoiceTest {
  private static final String COUNT_LOADS =
      "import fs from 'node:fs'; fs.appendFileSync('loads', 'x');";
  private static final String COMPUTED_FFI = "(await import(['bun', 'ffi'].join(':')))";

  private static Engine engineOf(JsProject project, String id) {
    return project.status(id).engine().orElseThrow();
  }

  @Test
  void nativeCodeThatAToolWillImportIsFoundBeforeAnythingRuns(JsProject project) throws Exception {
    project.write("plugins/plain.js", toolPlugin("plain", "return 'plain'"));
    project.write(
        "lib/pointer.ts",
        "import { ptr } from 'bun:ffi'; export default typeof ptr(new Uint8Array(1))");
    project.load(
        "plugins/lazy.js",
        COUNT_LOADS + toolPlugin("point", "return (await import('../lib/pointer')).default"));

    assertThat(project.text("point")).isEqualTo("number");
    assertThat(project.directory.resolve("loads")).hasContent("x");
    assertThat(engineOf(project, "lazy").name()).isEqualTo("bun");
    assertThat(engineOf(project, "lazy").reason()).contains("bun:ffi");
    assertThat(engineOf(project, "plain").name()).isEqualTo("graaljs");

    project.write("lib/pointer.ts", "export default 'portable'");
    await().atMost(LIMIT).until(() -> project.text("point").equals("portable"));
    assertThat(engineOf(project, "lazy").name()).isEqualTo("graaljs");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aDependencysDependencyHasAnAddon(JsProject project) throws Exception {
    Files.createSymbolicLink(
        project.directory.resolve("node_modules"),
        Path.of(System.getProperty("project.root"), "src/node/node_modules"));
    project.load(
        "plugins/packer.js",
        "import { isNativeAccelerationEnabled as isNative, pack, unpack } from 'msgpackr';"
            + toolPlugin("pack", "return unpack(pack('word'.repeat(99))).length + ' ' + isNative"));

    assertThat(project.text("pack")).isEqualTo("396 true");
    assertThat(engineOf(project, "packer").reason()).contains(".node");
  }

  @Test
  void aLoadThatMeetsNativeCodeStartsAgainOnBunAndThatIsRemembered(JsProject project)
      throws Exception {
    project.load(
        "plugins/hidden.js",
        COUNT_LOADS
            + "const { ptr } = "
            + COMPUTED_FFI
            + ";"
            + toolPlugin("point", "return typeof ptr(new Uint8Array(1))"));
    assertThat(project.text("point")).isEqualTo("number");
    assertThat(project.directory.resolve("loads")).hasContent("xx");

    assertThat(project.reopen().text("point")).isEqualTo("number");
    assertThat(project.directory.resolve("loads")).hasContent("xxx");
  }

  @Test
  void aCallThatMeetsNativeCodeIsNotRepeatedAndTheNextRunsOnBun(JsProject project)
      throws Exception {
    project.load(
        "plugins/late.js",
        "import fs from 'node:fs';"
            + toolPlugin(
                "point",
                "fs.appendFileSync('calls', 'x'); return typeof "
                    + COMPUTED_FFI
                    + ".ptr(new Uint8Array(1))"));

    assertThat(project.failure("point", "{}")).contains("moves, so try again");
    assertThat(project.directory.resolve("calls")).hasContent("x");

    assertThat(project.text("point")).isEqualTo("number");
    assertThat(project.status("late").state()).isEqualTo(State.ACTIVE);
  }

  @Test
  void whatACallReadsFromAnAddonOnGraalJsIsNoAnswer(JsProject project) throws Exception {
    project.useEngine("graaljs");
    project.write("plugins/fast.node", "");
    project.load(
        "plugins/reader.js",
        toolPlugin(
            "required",
            "return typeof require('./fast.node').version",
            "imported",
            "return typeof (await import('./fast.node?2')).default.version"));

    assertThat(project.failure("required", "{}")).contains("fast.node", "needs Bun");
    assertThat(project.failure("imported", "{}")).contains("fast.node", "needs Bun");
  }

  @Test
  void theSettingChoosesForEachPluginAndItsChangeApplies(JsProject project) throws Exception {
    project.settings =
        project.settings.with(Setting.ENGINE, json("{'big-*': 'bun', '*': 'graaljs'}"));
    project.write(
        "plugins/big-one.js", toolPlugin("big", "return typeof Bun.FFI.ptr(new Uint8Array(1))"));
    project.load(
        "plugins/held.js",
        "import { ptr } from 'bun:ffi';"
            + toolPlugin("held", "return typeof ptr(new Uint8Array(1))"));

    assertThat(project.text("big")).isEqualTo("number");
    assertThat(project.failure("held", "{}")).contains("pluginHost.engine rules out");
    assertThat(engineOf(project, "held").lacking()).isTrue();

    project.useEngine("auto");
    project.plugins.update(project.config());
    await().atMost(LIMIT).until(() -> engineOf(project, "held").name().equals("bun"));
    assertThat(project.text("held")).isEqualTo("number");
  }
}
