package dev.pluginhost.cli.attach;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import dev.pluginhost.serve.hook.HookTool;
import dev.pluginhost.testing.AgentWorlds;
import dev.pluginhost.testing.JsonLines;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HookToolTest {
  private static final String V1 =
      """
      import { appendFileSync } from 'node:fs'
      export const One = async ({ directory }) => {
        const note = (...words) => appendFileSync(`${directory}/notes`, `${words.join(' ')}\\n`)
        return {
          tool: { who: { description: '', args: {}, execute: async (_, { sessionID }) => sessionID } },
          event: ({ event: { type, properties: { info, sessionID, file } } }) =>
            /created|idle|deleted|edited|compacted/.test(type) && note(type, info?.id ?? file ?? sessionID),
          'tool.execute.before': async ({ tool, sessionID, callID }) => note('before', tool, sessionID, tool === 'write' ? callID : '-'),
          'chat.message': async (_, { parts }) => {
            if (parts[0].text === 'rude') throw new Error('Be polite')
            if (parts[0].text === 'odd') parts.missing.field
            parts[0].text += ' message 1'
          },
          'experimental.chat.system.transform': async (_, { system }) => { system[0] += 'system 1' },
          'experimental.session.compacting': async (_, { context }) => { context.push('keep 1') },
        }
      }
      """;
  private static final String V2 =
      """
      import { writeFileSync } from 'node:fs'
      export default { id: 'two', async setup(ctx) {
        await ctx.session.hook('prompt', ({ prompt }) => { prompt.text += ' message 2' })
        await ctx.session.hook('context', ({ system, model }) => { system.push({ type: 'text', text: `system 2 ${model.providerID}` }) })
        await ctx.session.hook('compaction', ({ system }) => { system.push({ type: 'text', text: 'keep 2' }) })
        void (async () => {
          for await (const { type, data } of ctx.event.subscribe()) {
            if (type === 'session.execution.succeeded') writeFileSync(`${ctx.location.directory}/done`, data.sessionID)
          }
        })()
      } }
      """;

  @RegisterExtension final World world = AgentWorlds.create();
  private AttachedAgent claude;

  /** One test, since the worker that runs the plugins takes seconds to start. */
  @Test
  void pluginsOfBothApisTakePartInAConversation() {
    world.write("plugins/a.js", V1);
    world.write("plugins/b.js", V2);
    world.configure(world.remote("a"));
    world.start();
    claude = new AttachedAgent(world, "claude");

    assertThat(prompt("go")).isEqualTo("system 1\n\nsystem 2 openai\n\nmessage 1 message 2");
    assertThat(prompt("odd")).as("standing text once, and past a bug").isEqualTo("message 2");
    assertThat(hook("UserPromptSubmit", "prompt", "rude")).contains("block", "Be polite");
    assertThat(claude.toolNames()).contains("who").doesNotContain(HookTool.NAME);
    assertThat(claude.text("who")).isEqualTo("s1");
    assertThat(claude.text("a_echo", "meta", "")).as("what a server is told").doesNotContain("s1");
    for (String event : List.of("PreToolUse", "PostToolUse")) {
      assertThat(
              hook(
                  event,
                  "tool_name",
                  "Write",
                  "tool_input",
                  "{\"file_path\": \"f\"}",
                  "tool_use_id",
                  "c1"))
          .isEmpty();
    }
    assertThat(hook("PreCompact")).isEqualTo("keep 1\n\nkeep 2");
    assertThat(hook("SessionStart")).as("after the summary").contains("system 1");
    hook("Stop");
    hook("SessionEnd");

    Wait.untilAsserted(
        () ->
            assertThat(world.project.resolve("notes"))
                .hasContent(
                    """
                    session.created s1
                    before who s1 -
                    before a_echo s1 -
                    before write s1 c1
                    file.edited f
                    session.compacted s1
                    session.idle s1
                    session.deleted s1
                    """));
    Wait.untilAsserted(() -> assertThat(world.project.resolve("done")).hasContent("s1"));
  }

  private String prompt(String text) {
    return JsonLines.parse(hook("UserPromptSubmit", "prompt", text, "model", "gpt-6"))
        .at("/hookSpecificOutput/additionalContext")
        .asText();
  }

  private String hook(String event, String... fields) {
    String[] common = {"agent", "claude", "hook_event_name", event, "session_id", "s1"};
    return claude.text(HookTool.NAME, ObjectArrays.concat(common, fields, String.class));
  }
}
