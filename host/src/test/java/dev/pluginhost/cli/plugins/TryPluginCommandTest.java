package dev.pluginhost.cli.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.FakeServer;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Few cases, since each starts a worker. */
class TryPluginCommandTest {
  @RegisterExtension final World world = new World();

  @BeforeEach
  void writePlugin() {
    TestFiles.write(
        world.project.resolve("draft.js"),
        """
        export const Draft = async (_, options) => ({
          tool: { greet: { description: 'Greets', args: {}, execute: async (args) => {
            console.log('\\x1b[32mgreeting\\x1b[0m');
            return `${options.word} ${args.name}`;
          } } },
          'tool.execute.before': async (_, output) => {
            if (output.args.force) throw new Error('Not by force');
          },
          'tool.execute.after': async (_, output) => { output.output = output.output.replace('key', '***'); },
          'chat.message': async (_, output) => { output.parts.push({ type: 'text', text: 'Be brief' }); },
        });
        """);
  }

  @Test
  void aToolRunsWithoutTheUsersServersAndPlugins() {
    FakeServer server = world.remote("a");
    world.configure(server);
    world.write("plugins/other.js", "console.log('the other plugin')");

    World.Ran ran =
        world.run("plugin", "try", "draft.js", "greet", "name=Ada", "--option", "word=Hi");

    assertThat(ran.out()).isEqualToIgnoringNewLines("Hi Ada");
    assertThat(ran.err()).isEqualToIgnoringNewLines("[draft] greeting");
    assertThat(server.events("initialize")).isEmpty();
  }

  @Test
  void aBeforeHookThatBlocksFailsTheCommandAndShowsItsStack() {
    World.Ran ran =
        world.run("plugin", "try", "draft.js", "--hook", "before", "bash", "force=true", "--json");

    assertThat(ran.exitCode()).isOne();
    assertThat(ran.json().path("reason").asText()).contains("Not by force");
    assertThat(ran.err()).contains("draft.js:7:").doesNotContain("$bundled");
  }

  @Test
  void anAfterHookEditsTheGivenOutput() {
    World.Ran ran =
        world.run("plugin", "try", "draft.js", "--hook", "after", "read", "--output", "a key");

    assertThat(ran.out()).isEqualToIgnoringNewLines("a ***");
  }

  @Test
  void aChatHookEditsTheGivenText() {
    World.Ran ran = world.run("plugin", "try", "draft.js", "--hook", "message", "Fix it");

    assertThat(ran.out().lines()).containsExactly("Fix it", "Be brief");
  }
}
