package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.pluginhost.config.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a Bun process does in its own way. The tests {@link OnEachEngine} have the rest. */
@Tag("needs-node")
@ExtendWith(SharedWorker.class)
class BunWorkerTest {
  @Test
  void takingTooMuchMemory(JsProject project) throws Exception {
    project.useEngine("bun");
    project.settings = project.settings.with(Setting.PLUGIN_HEAP_MEGABYTES, IntNode.valueOf(256));
    ContainmentTest.assertOnlyItsCallFails(
        project,
        "const all = []; while (all.length < 300) all.push(Buffer.alloc(1 << 20, 1)); for (;;) all.reverse()",
        "over 256 MB");
  }

  @Test
  void dying(JsProject project) throws Exception {
    project.useEngine("bun");
    ContainmentTest.assertOnlyItsCallFails(
        project, "process.kill(process.pid, 'SIGKILL'); for (;;) {}", "its worker exited");
  }

  @Test
  void theProjectsOwnBunFilesAreNotReadAndTheWorkersVariablesAreNotPassedOn(JsProject project)
      throws Exception {
    project.useEngine("bun");
    Files.writeString(project.directory.resolve("bunfig.toml"), "preload = ['./preload.js']");
    Files.writeString(
        project.directory.resolve("preload.js"), "process.env.FROM_PROJECT = 'preload'");
    Files.writeString(project.directory.resolve(".env"), "FROM_PROJECT=env");
    project.load(
        "plugins/env.js",
        toolPlugin(
            "env",
            "return [process.env.FROM_PROJECT, process.env.BUN_BE_BUN, process.cwd()].join()"));

    assertThat(project.text("env")).isEqualTo(",," + project.directory);
  }

  /** With a {@code bun} that does not work, and an OpenCode that is installed later. */
  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Its programs are shell scripts")
  void withoutBunTheErrorSaysWhatToInstallAndOpenCodeWillDo(@TempDir Path home) throws Exception {
    Path bin = Files.createDirectories(home.resolve("bin"));
    program(bin.resolve("bun"), "exit 127");
    try (JsHost host = new JsHost(home, Map.of("PATH", bin.toString()));
        JsProject project = host.newProject()) {
      project.useEngine("bun");
      project.write("plugins/any.js", toolPlugin("any", "return 'ran'"));
      assertThat(project.open().status("any").error().orElseThrow())
          .contains("install Bun", "OpenCode");

      program(
          home.resolve(".opencode/bin/opencode"),
          "[ \"$BUN_BE_BUN\" = 1 ] && exec '" + JsHost.bun().orElseThrow() + "' \"$@\"");

      assertThat(project.reopen().text("any")).isEqualTo("ran");
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Its npm is a shell script")
  void declaredPackagesAreInstalledAtTheirFirstImport(@TempDir Path home) throws Exception {
    Path word = Files.createDirectories(home.resolve("published/word"));
    Files.writeString(
        word.resolve("package.json"),
        "{\"exports\": {\"./sub\": {\"import\": \"./a.mjs\", \"require\": \"./a.cjs\"}}}");
    Files.writeString(word.resolve("a.mjs"), "export default 'imported'");
    Files.writeString(word.resolve("a.cjs"), "module.exports = 'required'");
    program(
        home.resolve("bin/npm"),
        "touch \"$HOME/installed\"; cp -R \"$HOME/published\" node_modules");
    try (JsHost host =
            new JsHost(home, Map.of("PATH", home.resolve("bin") + ":" + System.getenv("PATH")));
        JsProject project = host.newProject()) {
      project.useEngine("bun");
      project.write("package.json", "{\"dependencies\": {\"word\": \"1\"}}");
      project.load(
          "plugins/lazy.js",
          toolPlugin(
              "lazy", "return (await import('word/sub')).default + ' ' + require('word/sub')"));
      assertThat(home.resolve("installed")).doesNotExist();
      assertThat(project.text("lazy")).isEqualTo("imported required");

      project.write(
          "plugins/eager.ts", "import word from 'word/sub';" + toolPlugin("eager", "return word"));
      assertThat(project.reopen().text("eager")).isEqualTo("imported");
    }
  }

  private static void program(Path file, String script) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }
}
