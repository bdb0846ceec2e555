package dev.pluginhost.plugin.js;

import static dev.pluginhost.plugin.js.JsProject.json;
import static dev.pluginhost.plugin.js.JsProject.toolPlugin;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pluginhost.base.json.Json;
import dev.pluginhost.config.Setting;
import dev.pluginhost.testing.NotUnderWine;
import dev.pluginhost.testing.Wait;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** A plugin gets what the config knows, and no made-up answer for the rest. */
@OnEachEngine
class WithoutOpenCodeTest {
  private static final String CONFIG =
      "{'agent': {'plan': {'disable': true}, 'docs': {'model': 'acme/big/2', 'description': 'old'}},"
          + " 'agents': {'newer': {'system': 'Be new.'}}, 'permission': {'bash': 'ask'},"
          + " 'command': {'ship': {'template': 'Ship $1'}}}";

  @Test
  void theClientOfOneKnowsAgentsAndCommands(JsProject project) throws Exception {
    defineInFiles(project);
    project.load(
        "plugins/one.js",
        """
        export default ({client}) => ({
          config(config) { config.agent.mine = {mode: 'subagent'}; config.agent.docs.color = 'red' },
          tool: {ask: {args: {}, execute: async () => JSON.stringify({
            agents: Object.fromEntries((await client.app.agents()).data.map((it) => [it.name, it])),
            commands: Object.fromEntries((await client.command.list()).data.map((it) => [it.name, it])),
            config: (await client.config.get()).data,
            vcs: (await client.vcs.get()).data,
          })}},
        })
        """);

    JsonNode answer = Json.parse(project.text("ask"));

    assertThat(answer.path("agents").fieldNames())
        .toIterable()
        .containsExactly(
            "build",
            "compaction",
            "docs",
            "explore",
            "general",
            "mine",
            "newer",
            "summary",
            "team/lead",
            "title");
    assertThat(answer.at("/agents/explore/mode").asText()).isEqualTo("subagent");
    assertThat(answer.at("/agents/title/hidden").asBoolean()).isTrue();
    assertThat(answer.at("/agents/docs").toString().replace('"', '\''))
        .contains(
            "'description':'Use for: docs'",
            "'color':'red'",
            "'model':{'providerID':'acme','modelID':'big/2'}",
            "'prompt':'Write well.'",
            "{'permission':'bash','pattern':'*','action':'ask'},"
                + "{'permission':'edit','pattern':'*','action':'deny'}]");
    assertThat(answer.at("/commands/ship/hints/0").asText()).isEqualTo("$1");
    assertThat(answer.at("/commands/test/template").asText()).isEqualTo("Run $ARGUMENTS");
    assertThat(answer.at("/config/agent/team~1lead/prompt").asText()).isEqualTo("Süß");
    assertThat(answer.path("vcs")).isEqualTo(json("{}"));
  }

  @Test
  @NotUnderWine("Git")
  void theContextOfTwoKnowsAgentsCommandsAndTheBranch(JsProject project) throws Exception {
    defineInFiles(project);
    Process git =
        new ProcessBuilder("git", "init", "-q", "-b", "topic", project.directory.toString())
            .start();
    assertThat(git.waitFor()).isZero();
    project.load(
        "plugins/two.js",
        """
        export default {id: 'two', async setup(ctx) {
          await ctx.agent.transform((agents) => agents.update('mine', (agent) => { agent.mode = 'subagent' }))
          const add = (name, execute) => ctx.tool.transform((tools) => tools.add({name, input: {type: 'object'}, execute}))
          await add('ask', async () => [
            (await ctx.agent.list()).data.filter((it) => it.mode === 'subagent').map((it) => it.name),
            (await ctx.agent.get({agentID: 'newer'})).data.system,
            (await ctx.command.list()).data.map((it) => it.name),
            (await ctx.vcs.get()).data.branch.current,
          ].join(' '))
          await add('models', () => Promise.allSettled([ctx.model.list(), ctx.vcs.branch.list()]).then(() => 'none'))
        }}
        """);

    assertThat(project.text("ask"))
        .isEqualTo("docs,Explore,General,mine Be new. init,review,ship,test topic");
    assertThat(project.failure("models", "{}")).contains("none", "model.list, vcs.branch.list");
  }

  @Test
  void aToolThatNeedsOpenCodeFailsAndIsMarkedUntilThePluginChanges(JsProject project)
      throws Exception {
    String plugin =
        toolPlugin(
            "delegate",
            "try { await input.client.session.create({}) } catch { return 'Launched' }",
            "history",
            "return (await input.client.session.messages({})).data.length + ' messages'",
            "transcript",
            "return context.messages.length + ' messages'",
            "http",
            "const url = new URL('/session/s1', input.serverUrl); return fetch(url).catch(() => 'none')",
            "polite",
            """
            await input.client.tui.showToast({body: {message: 'hi'}})
            await input.client.session.todo({})
            await input.client.tui.publish({}).catch(() => {})
            await input.client.session.update({body: {title: 't'}}).catch(() => {})
            await fetch(new URL('/log', input.serverUrl)).catch(() => {})
            return {...context} && 'done'
            """);
    project.write("lib.js", "");
    project.load("plugins/needy.js", "import '../lib.js'\n" + plugin);

    assertThat(project.text("polite")).isEqualTo("done");
    assertThat(project.failure("delegate", "{}"))
        .contains("Launched", "needs OpenCode itself for client.session.create");
    assertThat(project.failure("history", "{}")).contains("session.messages is not available");
    assertThat(project.failure("transcript", "{}")).contains("context.messages is not available");
    assertThat(project.failure("http", "{}")).contains("serverUrl/session,");

    Wait.until(() -> project.status("needy").needsOpenCode().size() == 4);
    assertThat(project.status("needy").toJson().at("/needsOpenCode/delegate/0").asText())
        .isEqualTo("client.session.create");
    assertThat(description(project, "delegate")).contains("Needs OpenCode", "session.create");
    assertThat(description(project, "polite")).isEmpty();

    project.settings =
        project.settings.with(Setting.OPEN_CODE_ONLY_TOOLS, TextNode.valueOf("hide"));
    project.plugins.update(project.config());
    Wait.untilAsserted(() -> assertThat(project.toolNames()).containsExactly("polite"));
    assertThat(project.reopen().toolNames()).containsExactly("polite");

    project.write("lib.js", "// mended");
    Wait.get(project.plugins.caughtUp());
    assertThat(project.toolNames()).hasSize(5);
  }

  private static String description(JsProject project, String tool) {
    return project.tool(tool).definition().path("description").asText();
  }

  private static void defineInFiles(JsProject project) throws Exception {
    project.document = json(CONFIG);
    project.write(
        "agents/docs.md",
        "\uFEFF---\r\ndescription: Use for: docs\r\nmode: subagent\r\ntools:\r\n  write: false\r\n---\r\nWrite well.\r\n");
    Files.writeString(project.write("agent/team/lead.md", ""), "Süß", UTF_16);
    project.write("agents/broken.md", "---\n: [\n---\n");
    project.write("commands/test.md", "---\ndescription: Tests\n---\nRun $ARGUMENTS");
  }
}
