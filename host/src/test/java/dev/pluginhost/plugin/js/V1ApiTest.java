package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.LIMIT;
import static dev.pluginhost.plugin.js.JsProject.json;
import static dev.pluginhost.plugin.js.JsProject.textOf;
import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pluginhost.api.Event;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.protocol.call.Caller;
import dev.pluginhost.protocol.call.Invocation;
import dev.pluginhost.protocol.call.Reply;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@OnEachEngine
class V1ApiTest {
  @Test
  void aConfigHookAddsChangesAndRemovesServers(JsProject project) throws Exception {
    project.document =
        json("{'mcp': {'kept': {'url': 'a'}, 'tuned': {'url': 'b'}, 'gone': {'url': 'c'}}}");
    project.load(
        "plugins/servers.js",
        """
        export const Servers = async () => ({ config(config) {
          config.mcp.added = {type: 'local', command: [config.model ?? 'x']}
          config.mcp.tuned.timeout = 5
          delete config.mcp.gone
        } })
        """);
    assertThat(project.contributions().servers().get(0).entries())
        .isEqualTo(
            json(
                "{'added': {'type': 'local', 'command': ['x']}, 'tuned': {'timeout': 5},"
                    + " 'gone': {'enabled': false}}"));

    project.document = project.document.deepCopy().put("model", "y");
    project.plugins.update(project.config());
    project.plugins.publish(new Event("config.changed", Map.of()));
    await()
        .atMost(LIMIT)
        .until(
            () ->
                project
                    .contributions()
                    .servers()
                    .get(0)
                    .entries()
                    .at("/added/command/0")
                    .asText()
                    .equals("y"));
  }

  @Test
  void theSuppliedZodDescribesAndChecksArguments(JsProject project) throws Exception {
    project.load(
        "plugins/greet.ts",
        """
        import { type Plugin, tool } from "@opencode-ai/plugin"
        import { z } from "zod"
        const tree: any = z.object({ get children() { return z.array(tree) } })
        export const Greet: Plugin = async () => ({ tool: { greet: tool({
          description: "Greets",
          args: { name: tool.schema.string().min(1).describe("Who"), times: z.number().default(2), tree: tree.optional() },
          execute: async (args) => JSON.stringify(args),
        }) } })
        """);
    JsonNode schema = project.tool("greet").definition().path("inputSchema");
    assertThat(schema.path("required")).hasToString("[\"name\"]");
    assertThat(schema.at("/properties/name"))
        .isEqualTo(json("{'type': 'string', 'minLength': 1, 'description': 'Who'}"));
    String reference = schema.path("properties").path("tree").findValue("$ref").asText();
    assertThat(schema.at(reference.substring(1)).path("properties").has("children")).isTrue();
    assertThat(project.text("greet", "{'name': 'Ada'}")).isEqualTo("{\"name\":\"Ada\"}");
    assertThat(project.failure("greet", "{'name': 3}")).contains("name: Invalid input");
  }

  @Test
  void zod3AndPlainSchemasWorkToo(JsProject project) throws Exception {
    project.load(
        "tools/old.js",
        """
        import { z } from 'zod/v3'
        export default { args: { n: z.number().int().describe('N'), o: z.enum(['a']).optional() }, execute: () => 'ok' }
        export const plain = { args: { s: { type: 'string' } }, execute: ({ s }) => s }
        export const helper = () => {}
        """);
    assertThat(project.toolNames()).containsExactly("old", "old_plain");
    assertThat(project.tool("old").definition().path("inputSchema"))
        .isEqualTo(
            json(
                "{'type': 'object', 'required': ['n'], 'properties': {'n': {'type': 'integer',"
                    + " 'description': 'N'}, 'o': {'type': 'string', 'enum': ['a']}}}"));
    assertThat(project.failure("old", "{}")).contains("n: Required");
    assertThat(project.text("old_plain", "{'s': 'é'}")).isEqualTo("é");
  }

  @Test
  void constantsHelpersAndASecondNameDoNoHarm(JsProject project) throws Exception {
    project.configure("./plugins/busy.js", "{'word': 'given'}");
    project.load(
        "plugins/busy.js",
        """
        let runs = 0
        export const VERSION = '1'
        export class Client {}
        export const shout = (text) => text.toUpperCase()
        export const nothing = () => null
        export const Main = async (_, options) => (runs++, { tool: { runs: { execute: () => runs + options.word } } })
        export default Main
        """);
    assertThat(project.plugins.statuses()).hasSize(1);
    assertThat(project.text("runs")).isEqualTo("1given");
  }

  @Test
  void hooksRewriteBlockAndPostProcess(JsProject project) throws Exception {
    project.load(
        "plugins/guard.js",
        """
        export const Guard = async () => ({
          'tool.execute.before': async ({ tool }, output) => {
            if (tool === 'blocked') throw new Error('not on my watch')
            if (tool === 'replaced') output.args = { by: 'hook' }
          },
          'tool.execute.after': async ({ tool }, output) => {
            if (tool === 'raw') output.content[0].text = 'raw'
            if (tool === 'text') output.output += '!'
          },
          'chat.params': async () => {},
          auth: {},
        })
        """);
    assertThat(textOf(project.callServer("blocked", "{}"))).contains("guard", "not on my watch");
    assertThat(textOf(project.callServer("replaced", "{}"))).isEqualTo("{\"by\":\"hook\"}");
    assertThat(textOf(project.callServer("raw", "{}"))).isEqualTo("raw");
    assertThat(textOf(project.callServer("text", "{}"))).isEqualTo("{}!");
    assertThat(textOf(project.callServer("other", "{'id': 12345678901234567890}")))
        .isEqualTo("{\"id\":12345678901234567890}");
    assertThat(project.status("guard").hooksWithoutEffect()).containsExactly("auth", "chat.params");
  }

  @Test
  void whatAHookRedactsIsGoneFromTheWholeResult(JsProject project) throws Exception {
    project.load(
        "plugins/redact.js",
        """
        export default () => ({ 'tool.execute.after'(_, result) {
          result.output = result.output.replace('hunter2', '***').replace('plain', 'plain, noted')
          result.metadata = {}
        } })
        """);
    String result =
        "{'content': [{'type': 'text', 'text': '%s'}], 'structuredContent': %s,"
            + " '_meta': {'dev.pluginhost/details': {'metadata': {'raw': 'hunter2'}}}}";

    JsonNode mirrored =
        project.afterHooks(result.formatted("is hunter2", "{'text': 'is hunter2'}"));
    assertThat(mirrored.toString()).doesNotContain("hunter2");
    assertThat(mirrored.get("structuredContent")).isEqualTo(json("{'text': 'is ***'}"));
    assertThat(
            project
                .afterHooks(result.formatted("[\\'hunter2\\']", "{'keys': ['hunter2']}"))
                .get("structuredContent"))
        .isEqualTo(json("{'keys': ['***']}"));
    assertThat(project.afterHooks(result.formatted("is hunter2", "{'a': 'hunter2!'}")).toString())
        .doesNotContain("hunter2", "structuredContent");
    assertThat(project.afterHooks(result.formatted("plain", "{'n': 1}")).get("structuredContent"))
        .isEqualTo(json("{'n': 1}"));
  }

  @Test
  void aDefinitionHookEditsAnotherPluginsTool(JsProject project) throws Exception {
    project.write("plugins/a.js", toolPlugin("plain", "return ''"));
    project.load(
        "plugins/b.js",
        "export default () => ({'tool.definition'({toolID}, out) { out.description = toolID + '!' }})");
    await()
        .atMost(LIMIT)
        .until(
            () -> project.tool("plain").definition().path("description").asText().equals("plain!"));
  }

  @Test
  void aToolReportsProgressAsksAndAttaches(JsProject project) throws Exception {
    project.load(
        "plugins/rich.js",
        toolPlugin(
            "rich",
            """
            context.metadata({title: 'half way'})
            await context.ask({permission: args.permission, patterns: ['a']})
            return {output: context.directory, attachments: [{type: 'file', mime: 'image/png', url: 'data:image/png;base64,AA=='}]}
            """));
    JsonNode content = project.call("rich", "{'permission': 'edit'}").path("content");
    assertThat(content.at("/0/text").asText()).isEqualTo(project.directory.toString());
    assertThat(content.get(1))
        .isEqualTo(json("{'type': 'image', 'data': 'AA==', 'mimeType': 'image/png'}"));
    assertThat(project.progress).containsExactly("half way");
    assertThat(project.asked).containsExactly("edit[a]");
    assertThat(project.failure("rich", "{'permission': 'forbidden'}")).contains("not granted");
  }

  @Test
  void cancellingACallAbortsItsSignal(JsProject project) throws Exception {
    project.load(
        "plugins/slow.js",
        "let aborted = false;"
            + toolPlugin(
                "slow",
                "context.abort.onabort = () => { aborted = true }; context.metadata({title: 'in'}); await new Promise(() => {})",
                "aborted",
                "return String(aborted)"));
    CompletableFuture<Reply> call = project.start("slow", "{}");
    await().atMost(LIMIT).until(() -> project.progress.contains("in"));
    call.cancel(true);
    await().atMost(LIMIT).until(() -> project.text("aborted").equals("true"));
  }

  @Test
  void theClientAnswersWhatTheHostKnowsAndFailsByName(JsProject project) throws Exception {
    project.document = json("{'model': 'm'}");
    project.load(
        "plugins/client.js",
        toolPlugin(
            "known",
            """
            const {client} = input, path = {id: context.sessionID}
            await client.app.log({body: {level: 'debug', message: 'hi'}})
            await client.session.prompt({path, body: {noReply: true, parts: [{type: 'text', text: 'aside'}]}})
            const [config, session, other] = await Promise.all([client.config.get(), client.session.get({path}), client.session.get({path: {id: 'x'}})])
            return [config.data.model, session.data.id, other.error.name, JSON.stringify((await client.mcp.status()).data)].join()
            """,
            "chat",
            "await input.client.session.create({})",
            "swallowed",
            "await input.client.session.fork({}).catch(() => {}); return 'fine'"));
    assertThat(project.text("known")).isEqualTo("m,ses_test,NotFoundError,{}|aside");
    assertThat(project.failure("chat", "{}")).contains("client.session.create is not available");
    assertThat(project.failure("swallowed", "{}")).contains("fine", "client.session.fork");
  }

  @Test
  void aSwallowedUseOfWhatIsUnsupportedFlagsOnlyThatCall(JsProject project) throws Exception {
    assumeFalse(project.isOnBun(), "Bun runs native code");
    project.write("plugins/fast.node", "");
    project.load(
        "plugins/native.js",
        toolPlugin(
            "search",
            "await null; try { require('./fast.node').find() } catch {} return 'no matches'",
            "pure",
            "return 'pure'"));
    assertThat(project.failure("search", "{}")).contains("no matches", "fast.node");
    assertThat(project.text("pure")).isEqualTo("pure");
  }

  @Test
  void commandsAndSkillsBecomePrompts(JsProject project) throws Exception {
    project.document = json("{'command': {'users': {'template': 'theirs'}}}");
    project.write(
        "kit/tidy/SKILL.md",
        "---\r\nname: tidy\r\ndescription: >\r\n  Tidies\r\n  up\r\n---\r\nSweep.");
    project.load(
        "plugins/commands.js",
        """
        export default () => ({
          config(config) {
            config.command.review = { template: 'Review $1 for $2 ($ARGUMENTS)' }
            config.skills = { paths: ['.opencode/kit'] }
          },
          'command.execute.before'(_, { parts }) { parts.push({ type: 'text', text: 'Thanks' }) },
        })
        """);
    assertThat(project.contributions().prompts())
        .extracting(it -> it.name() + ":" + it.definition().path("description").asText())
        .containsExactlyInAnyOrder("review:", "tidy:Tidies up");
    assertThat(project.prompt("review", "a.js $& bugs"))
        .isEqualTo("Review a.js for $& bugs (a.js $& bugs)\n\nThanks");
    assertThat(project.prompt("tidy", "")).startsWith("Sweep.");
  }

  @Test
  void hearsEventsAndIsDisposed(JsProject project) throws Exception {
    project.load(
        "plugins/life.js",
        """
        import { writeFileSync } from 'node:fs'
        const heard = []
        process.on('exit', () => writeFileSync('exited', ''))
        export default { id: 'own-name', server: async ({ directory }) => ({
          event: async ({ event }) => heard.push(event.type + event.properties.server),
          dispose: async () => writeFileSync(`${directory}/disposed`, ''),
          tool: { heard: { execute: () => heard.join() } },
        }) }
        """);
    assertThat(project.status("own-name").tools()).containsExactly("heard");
    project.plugins.publish(new Event("mcp.tools.changed", Map.of("server", ":a")));
    await().atMost(LIMIT).until(() -> project.text("heard").equals("mcp.tools.changed:a"));
    project.close();
    await().atMost(LIMIT).until(() -> Files.exists(project.directory.resolve("exited")));
    assertThat(project.directory.resolve("disposed")).exists();
  }

  @Test
  void seesTheUsersEnvironmentButNeitherTheTokenNorJava(JsProject project) throws Exception {
    project.load(
        "plugins/probe.js",
        toolPlugin(
            "probe",
            "return [process.env.LC_ALL, process.env.PLUGIN_HOST_TOKEN, typeof Java, typeof Polyglot, typeof java].join()"));
    assertThat(project.text("probe")).isEqualTo("C,,undefined,undefined,undefined");
  }

  @Test
  void aPackageWhoseExportIsNotPublishedLoadsFromItsMain(JsProject project) throws Exception {
    project.write(
        "plugins/p/package.json", "{\"main\": \"built.js\", \"exports\": {\"bun\": \"./src.ts\"}}");

    project.load("plugins/p/built.js", JsProject.toolPlugin("built", "return 'yes'"));

    assertThat(project.text("built")).isEqualTo("yes");
  }

  @Test
  void onlyTheLatestSessionsAreListed(JsProject project) throws Exception {
    project.load(
        "plugins/kit.js",
        JsProject.toolPlugin(
            "nothing",
            "return ''",
            "sessions",
            "const { data } = await input.client.session.list(); return `${data.length} ${data[0].id}`"));
    JsonNode last = null;
    for (int i = 0; i <= 1000; i++) {
      Invocation call =
          new Invocation(
              "nothing", Json.object(), Caller.unattended("s" + i), (permission, patterns) -> null);
      last =
          JsProject.resultOf(project.tool(i < 1000 ? "nothing" : "sessions").handler().call(call));
    }
    assertThat(JsProject.textOf(last)).isEqualTo("1000 s1");
  }
}
