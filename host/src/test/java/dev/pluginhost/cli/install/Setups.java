package dev.pluginhost.cli.install;

import dev.pluginhost.cli.client.Shell;
import dev.pluginhost.testing.TestFiles;
import dev.pluginhost.testing.World;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;

/** The part of {@code install} that needs no jar. */
final class Setups {
  private Setups() {}

  /** Returns what was printed. */
  static String install(World world, Agent agent, boolean adopt) {
    StringWriter out = new StringWriter();
    AgentSetup setup =
        new AgentSetup(agent, world.environment(), new Report(shell(world, out), false));
    return TestFiles.unchecked(
        () -> {
          setup.check(adopt);
          setup.install(adopt);
          return out.toString();
        });
  }

  static Shell shell(World world, StringWriter out) {
    return new Shell(
        world.environment(), Optional.empty(), new PrintWriter(out), new PrintWriter(out));
  }
}
