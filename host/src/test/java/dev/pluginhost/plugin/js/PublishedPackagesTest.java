package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.textOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pluginhost.api.Event;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Packages from npm, unmodified. They run with a throw-away home, and none uses the network. */
@Tag("needs-node")
@OnEachEngine
class PublishedPackagesTest {
  private static final Path MODULES =
      Path.of(System.getProperty("project.root"), "src/node/node_modules");

  private static void open(JsProject project, String name) throws Exception {
    project.configure(MODULES.resolve(name).toString(), "{}").open();
    assertThat(project.plugins.statuses().get(0).error()).isEmpty();
  }

  @Test
  void aGuard(JsProject project) throws Exception {
    open(project, "cc-safety-net");
    assertThat(textOf(project.callServer("bash", "{'command': 'git reset --hard'}")))
        .contains("git.reset-hard");
    assertThat(textOf(project.callServer("bash", "{'command': 'git status'}")))
        .isEqualTo("{\"command\":\"git status\"}");
  }

  @Test
  void aBundleWithItsOwnZod(JsProject project) throws Exception {
    open(project, "opencode-swarm");
    assertThat(
            project
                .tool("detect_domains")
                .definition()
                .at("/inputSchema/properties/text/description")
                .asText())
        .isNotEmpty();
    assertThat(project.text("detect_domains", "{'text': 'a python script'}")).contains("python");
  }

  @Test
  void aPluginPublishedAsTypeScript(JsProject project) throws Exception {
    open(project, "heartbeat-opencode-plugin");
    project.text(
        "task_create", "{'program': 'p', 'taskId': 't', 'description': 'water the plants'}");
    assertThat(project.text("task_list", "{'program': 'p'}")).contains("water the plants");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPluginInTheEffectStyle(JsProject project) throws Exception {
    Files.createSymbolicLink(project.directory.resolve("node_modules"), MODULES);
    project.load(
        "plugins/effectful.ts",
        """
        import { writeFileSync } from "node:fs"
        import { Plugin } from "@opencode/plugin/effect"
        import * as Effect from "effect/Effect"
        import * as Schema from "effect/Schema"
        import * as Stream from "effect/Stream"
        export default Plugin.define({ id: "effectful", effect: (ctx) => Effect.gen(function* () {
          yield* Effect.addFinalizer(() => Effect.sync(() => writeFileSync("closed", "")))
          yield* ctx.event.subscribe().pipe(Stream.runForEach((event) => ctx.storage.set("heard", event.type)), Effect.forkScoped)
          yield* ctx.tool.hook("execute.before", (event) => event.tool === "no" ? Effect.fail(new Error("refused")) : Effect.void)
          yield* ctx.tool.transform((tools) => tools.add({
            name: "heard", description: "", input: Schema.Struct({ prefix: Schema.String }),
            execute: ({ prefix }) => Effect.map(ctx.storage.get("heard"), (type) => ({ content: prefix + type })),
          }))
        }) })
        """);
    assertThat(project.tool("heard").definition().at("/inputSchema/required/0").asText())
        .isEqualTo("prefix");
    assertThat(project.failure("heard", "{'prefix': 1}")).contains("prefix: ");
    assertThat(textOf(project.callServer("no", "{}"))).contains("refused");
    project.plugins.publish(new Event("news", Map.of()));
    await().atMost(LIMIT).until(() -> project.text("heard", "{'prefix': '>'}").equals(">news"));
    project.close();
    await().atMost(LIMIT).until(() -> Files.exists(project.directory.resolve("closed")));
  }
}
