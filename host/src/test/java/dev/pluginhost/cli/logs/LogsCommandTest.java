package dev.pluginhost.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.base.logging.Logs;
import dev.pluginhost.cli.PluginHostCommand;
import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.Wait;
import dev.pluginhost.testing.World;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LogsCommandTest {
  @RegisterExtension final World world = new World();

  /** One test, since the worker that runs the plugin takes seconds to start. */
  @Test
  void eachServerAndPluginHasItsOwnLogAfterTheHostHasEnded() {
    world.configure(world.remote("far"), world.local("near").set("refuse-start", "no database"));
    world.write(
        "plugins/file.js",
        """
        function inner() { throw new TypeError('it broke', { cause: new Error('the root') }); }
        export default { id: 'declared', server: async () => {
          console.log('while loading');
          return { tool: { fail: { description: 'Fails', args: {}, execute: async () => inner() } } };
        } };
        """);

    assertThat(world.run("call", "fail").exitCode()).isOne();

    assertThat(world.run("logs", "declared").out())
        .contains("while loading", "TypeError: it broke", "Caused by: Error: the root")
        .containsPattern("\\R +at inner .*file.js:1:.*\\R +at .*file.js:4:")
        .doesNotContain("Server");
    assertThat(world.run("logs", "near").out()).contains("INFO  [near] fatal: no database");
    assertThat(world.run("logs", "far", "--json").json().at("/data/0/message").asText())
        .isEqualTo("Server \"far\" is connected");
    assertThat(world.run("mcp", "logs", "far").out()).contains("is connected");
    assertThat(world.run("logs").out())
        .contains("\"far\"", "while loading")
        .doesNotContain("[near]");
    assertThat(world.run("logs", "faar").err()).contains("Did you mean far?");
  }

  @Test
  void aRemoteServersFailedRequestIsLoggedAndNoSecretThatAServerPrints() {
    world.variables.put("DATABASE_PASSWORD", "correct-horse-battery");
    world.configure(
        world.remote("far").set("call-status", "403"),
        world.local("near").set("refuse-start", "wrong: correct-horse-battery"));

    assertThat(world.run("call", "far_echo").exitCode()).isOne();
    assertThat(world.run("call", "near_echo").exitCode()).isOne();

    assertThat(world.run("logs", "far").out()).containsPattern("tools/call failed: .*403");
    assertThat(world.run("logs", "near").out())
        .contains("[near] fatal: wrong: ***")
        .doesNotContain("horse");
  }

  @Test
  void followingPrintsWhatALaterHostWrites() throws InterruptedException {
    write(
        "host-0.0.log",
        "2030-01-01T00:00:00Z INFO  [a] first\n2030-01-01T00:00:01Z INFO  [a] second\n");
    StringWriter out = new StringWriter();
    Shell shell =
        new Shell(
            world.environment(), Optional.empty(), new PrintWriter(out), new PrintWriter(out));
    Thread follower =
        new Thread(() -> PluginHostCommand.run(shell, "logs", "a", "-f", "-n", "1", "--json"));
    follower.start();
    world.closeLater(follower::interrupt);
    Wait.until(() -> out.toString().contains("second"));

    write(
        "servers-1.0.log",
        "2030-01-01T00:00:02Z INFO  [b] other\n2030-01-01T00:00:03Z INFO  [a] third\n");

    Wait.until(() -> out.toString().contains("third"));
    follower.interrupt();
    follower.join();
    assertThat(out.toString().lines()).hasSize(2).allMatch(line -> line.startsWith("{\"time\""));
  }

  private void write(String name, String text) {
    TestFiles.write(Logs.folder(world.environment().state()).resolve(name), text);
  }
}
