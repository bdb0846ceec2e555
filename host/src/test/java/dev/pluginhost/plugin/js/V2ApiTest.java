package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.json;
import static dev.pluginhost.plugin.js.JsProject.textOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.Event;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnEachEngine
class V2ApiTest {
  private static void load(JsProject project, String setup) throws Exception {
    project.load(
        "plugins/kit/index.ts",
        """
        import { Plugin } from "@opencode/plugin"
        export default Plugin.define({ id: "the-kit", async setup(ctx) {
          const add = (name, execute, more) => ctx.tool.transform((tools) => tools.add({ name, description: "", input: {}, execute, ...more }))
          %s
        } })
        """
            .formatted(setup));
  }

  @Test
  void editsServersInTheShapeOfItsOwnVersion(JsProject project) throws Exception {
    project.document = json("{'mcp': {'off': {'url': 'a', 'enabled': false}, 'on': {'url': 'b'}}}");
    load(
        project,
        """
        await ctx.mcp.transform((servers) => {
          for (const [name] of servers.list()) servers.update(name, (it) => { it.disabled = !it.disabled })
          servers.set("new", { type: "remote", url: "c" })
        })
        """);
    assertThat(project.contributions().servers().get(0).entries())
        .isEqualTo(
            json(
                "{'off': {'enabled': true}, 'on': {'enabled': false},"
                    + " 'new': {'type': 'remote', 'url': 'c'}}"));
  }

  @Test
  void toolsComeAndGoWithTheirRegistrations(JsProject project) throws Exception {
    load(
        project,
        """
        const { z } = await import("zod")
        const once = await add("once", async ({ n }, { progress }) => {
          await progress({ title: "going" })
          await once.dispose()
          return { output: { n } }
        }, { input: z.object({ n: z.number().default(7) }), options: { namespace: "ns" } })
        """);
    assertThat(project.failure("ns_once", "{'n': 'x'}")).contains("n: Invalid input");
    JsonNode result = project.call("ns_once", "{}");
    assertThat(result.path("structuredContent")).isEqualTo(json("{'n': 7}"));
    assertThat(project.progress).containsExactly("going");
    await().atMost(LIMIT).until(() -> project.toolNames().isEmpty());
  }

  @Test
  void storageOutlivesThePlugin(JsProject project) throws Exception {
    load(
        project,
        """
        await add("write", async () => {
          for (const key of ["k/c", "k/a", "k/b", "k/gone", "other"]) await ctx.storage.set(key, key === "k/b" ? null : [key])
          await ctx.storage.remove("k/gone")
          return {}
        })
        await add("read", async () => {
          const first = await ctx.storage.scan({ prefix: "k/", limit: 2 })
          const rest = await ctx.storage.scan({ prefix: "k/", after: first.next })
          return { output: { first, rest, absent: typeof await ctx.storage.get("k/gone") } }
        })
        """);
    project.call("write", "{}");
    project.close();
    assertThat(project.open().call("read", "{}").path("structuredContent"))
        .isEqualTo(
            json(
                """
                {'first': {'entries': [{'key': 'k/a', 'value': ['k/a']}, {'key': 'k/b', 'value': null}], 'next': 'k/b'},
                 'rest': {'entries': [{'key': 'k/c', 'value': ['k/c']}]}, 'absent': 'undefined'}
                """));
  }

  @Test
  void hooksAndPermissionsSeeEveryCall(JsProject project) throws Exception {
    load(
        project,
        """
        await ctx.tool.hook("execute.before", (event) => { event.input = { seen: event.tool } })
        await ctx.tool.hook("execute.after", (event) => {
          if (event.tool === "loud") event.result.content = event.result.content[0].text.toUpperCase()
        })
        await ctx.permission.hook("evaluate", (event) => {
          if (event.action === "deny" || event.action === "ask") Object.assign(event, { effect: event.action, message: "mind" })
        })
        await ctx.session.hook("prompt", () => {})
        await ctx.provider.transform(() => {})
        """);
    assertThat(textOf(project.callServer("bash", "{}"))).isEqualTo("{\"seen\":\"shell\"}");
    assertThat(textOf(project.callServer("loud", "{}"))).isEqualTo("{\"SEEN\":\"LOUD\"}");
    assertThat(textOf(project.callServer("deny", "{}"))).contains("mind").doesNotContain("seen");
    assertThat(textOf(project.callServer("ask", "{}"))).contains("approval");
    assertThat(project.status("the-kit").hooksWithoutEffect())
        .containsExactly("provider.transform");
  }

  @Test
  void whatAHookRedactsIsGoneFromTheStructuredContent(JsProject project) throws Exception {
    load(
        project,
        """
        await ctx.tool.hook("execute.after", (event) => {
          if (event.error) event.error.message = "withheld"
          else event.result.content = "withheld"
        })
        """);
    String result =
        "{'content': [{'type': 'text', 'text': 'is hunter2'}], 'structuredContent': {'key': 'hunter2'}, 'isError': %s}";

    assertThat(project.afterHooks(result.formatted(false)).toString()).doesNotContain("hunter2");
    assertThat(project.afterHooks(result.formatted(true)).toString()).doesNotContain("hunter2");
  }

  @Test
  void permissionsHaveTheActionsAndResourcesOfOpenCode(JsProject project) throws Exception {
    load(
        project,
        """
        await ctx.permission.hook("evaluate", (event) => {
          Object.assign(event, { effect: "deny", message: `${event.action} ${event.resources}` })
        })
        """);
    String file = project.directory.resolve("src/.env").toString().replace('\\', '/');

    assertThat(textOf(project.callServer("write", "{'filePath': '" + file + "'}")))
        .endsWith("edit src/.env");
    assertThat(textOf(project.callServer("task", "{'subagent_type': 'explore'}")))
        .endsWith("subagent explore");
    assertThat(textOf(project.callServer("webfetch", "{'url': 'u'}"))).endsWith("webfetch u");
    assertThat(textOf(project.callServer("a_b", "{'url': 'u'}"))).endsWith("a_b *");
  }

  @Test
  void commandsAndSkillsBecomePrompts(JsProject project) throws Exception {
    load(
        project,
        """
        await ctx.command.transform((commands) => commands.add({ name: "plan",
          execute: ({ sessionID, prompt }) => ctx.session.prompt({ sessionID, text: `Plan ${prompt.text}` }) }))
        await ctx.skill.transform((skills) => skills.add({ id: "tidy", name: "Tidy", path: "/s", content: "Sweep." }))
        await add("chat", (_, { sessionID }) => ctx.session.prompt({ sessionID, text: "hi" }))
        """);
    assertThat(project.prompt("plan", "a trip")).isEqualTo("Plan a trip");
    assertThat(project.prompt("tidy", "")).startsWith("Sweep.");
    assertThat(project.failure("chat", "{}")).contains("session.prompt is not available");
  }

  @Test
  void hasOptionsLocationEventsAndACleanup(JsProject project) throws Exception {
    project.configure("./plugins/kit", "{'word': 'w'}");
    load(
        project,
        """
        const heard = []
        void (async () => { for await (const event of ctx.event.subscribe({ types: ["b"] })) heard.push(event.type + event.data.n) })()
        await add("heard", async () => ({ content: ctx.options.word + heard }))
        return async () => (await import("node:fs")).writeFileSync(`${ctx.location.directory}/clean`, "")
        """);
    project.plugins.publish(new Event("a", Map.of("n", 1)));
    project.plugins.publish(new Event("b", Map.of("n", 2)));
    await().atMost(LIMIT).until(() -> project.text("heard").equals("wb2"));
    project.close();
    await().atMost(LIMIT).until(() -> Files.exists(project.directory.resolve("clean")));
  }

  @Test
  void isSwitchedOffByTheIdThatItDeclares(JsProject project) throws Exception {
    project.configure("-the-*", "{}");
    load(project, "await add('never', async () => ({}))");
    assertThat(project.toolNames()).isEmpty();
  }

  @Test
  void aLaterEntrySwitchesAPluginOnAgain(JsProject project) throws Exception {
    project.write(
        "guard.js",
        """
    export default { id: 'guard', setup: (context) =>
      context.permission.hook('evaluate', (event) => {
        if (event.resources.includes('.env')) event.effect = 'deny'
      }) }
    """);

    project.configure("-*", "{}").configure("./guard.js", "{}").open();

    assertThat(JsProject.textOf(project.callServer("read", "{'filePath': '.env'}")))
        .contains("denied");
  }
}
