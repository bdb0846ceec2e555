package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pluginhost.api.Event;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.plugin.PluginStatus;
import dev.pluginhost.testing.TestFiles;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A plugin with nothing to do outside OpenCode is stopped. */
@OnEachEngine
class DormancyTest {
  private static final String NOTE_LIFE =
      "import fs from 'node:fs'; fs.appendFileSync('life', '+'); const dispose = () => fs.appendFileSync('life', '-');";

  private static void awaitLife(JsProject project, String life) {
    await()
        .atMost(LIMIT)
        .untilAsserted(() -> assertThat(project.directory.resolve("life")).hasContent(life));
  }

  @Test
  void oneForModelsIsNotStartedAgainUntilItChanges(JsProject project) throws Exception {
    project.write("lib/hooks.js", "export default {auth: {}, provider: {}}");
    project.load(
        "plugins/login.js",
        NOTE_LIFE
            + "import hooks from '../lib/hooks.js'; setInterval(() => {}, 1e6); export default () => ({...hooks, dispose})");
    awaitLife(project, "+-");

    PluginStatus status = project.reopen().status("login");
    assertThat(status.dormant()).isTrue();
    assertThat(status.state()).isEqualTo(PluginStatus.State.ACTIVE);
    assertThat(status.hooksWithoutEffect()).containsExactly("auth", "provider");
    awaitLife(project, "+-");

    project.write("lib/hooks.js", "export default {tool: {hi: {args: {}, execute: () => 'hi'}}}");
    await().atMost(LIMIT).until(() -> project.toolNames().contains("hi"));
    assertThat(project.text("hi")).isEqualTo("hi");
    awaitLife(project, "+-+");
  }

  @Test
  void aNewValueOfAVariableStartsOneThatReadIt(JsProject project) throws Exception {
    Environment first =
        new Environment(
            Map.of("GUARD", "secretly-off", "LEVEL", "1", "OWN", "old", "WINDOWID", "1"),
            project.directory,
            Environment.Os.current());
    project.environment = Optional.of(first);
    project.load(
        "plugins/switch.js",
        NOTE_LIFE
            + """
            process.env.OWN = 'new'
            if (process.env.OWN !== 'new' || !Bun.env.LEVEL) throw new Error('process.env is broken')
            export default () => process.env.GUARD === 'on' ? {'tool.execute.before'() {}} : {auth: {}, dispose}
            """);
    awaitLife(project, "+-");

    project.environment = Optional.of(first.with(Map.of("WINDOWID", "2")));
    assertThat(project.reopen().status("switch").dormant()).isTrue();
    awaitLife(project, "+-");
    assertThat(TestFiles.under(project.directory.resolveSibling(".cache/plugin-host/plugins")))
        .isNotEmpty()
        .noneMatch(file -> TestFiles.read(file).contains("secretly-off"));

    project.environment = Optional.of(first.with(Map.of("LEVEL", "2")));
    project.reopen();
    assertThat(project.directory.resolve("life")).content().startsWith("+-+");

    project.environment = Optional.of(first.with(Map.of("LEVEL", "2", "GUARD", "on")));
    assertThat(project.reopen().status("switch").dormant()).isFalse();
  }

  @Test
  void aNewConfigStartsOneThatReadsIt(JsProject project) throws Exception {
    project.load(
        "plugins/maybe.js",
        NOTE_LIFE
            + "export default () => ({auth: {}, dispose, config(config) { if (config.model) config.mcp = {added: {type: 'local', command: ['x']}} }})");
    awaitLife(project, "+-");
    project.reopen();

    project.document = json("{'model': 'm'}");
    project.plugins.update(project.config());
    project.plugins.publish(new Event("config.changed", Map.of()));

    await().atMost(LIMIT).until(() -> !project.status("maybe").dormant());
    assertThat(project.contributions().servers().get(0).entries().has("added")).isTrue();
  }

  @Test
  void workInTheBackgroundIsAwaited(JsProject project) throws Exception {
    project.write(
        "plugins/late.js",
        """
        export default { id: 'late', setup(ctx) { setTimeout(async () => {
          await ctx.storage.get('key')
          await ctx.tool.transform((tools) => tools.add({ name: 'late', input: {}, execute: () => ({ content: 'late' }) }))
        }, 50) } }
        """);
    project.load(
        "plugins/chore.js",
        NOTE_LIFE
            + "setTimeout(() => fs.appendFileSync('life', 'x'), 50); export default () => ({'chat.params'() {}, dispose})");

    awaitLife(project, "+x-");
    await().atMost(LIMIT).until(() -> project.toolNames().contains("late"));
    assertThat(project.status("late").dormant()).isFalse();
  }
}
