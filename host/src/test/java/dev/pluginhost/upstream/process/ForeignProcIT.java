package dev.pluginhost.upstream.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.OnDemandHosts;
import dev.pluginhost.testing.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A container that has process ids of its own, but sees the /proc of the machine around it. */
@EnabledOnOs(OS.LINUX)
class ForeignProcIT {
  private static final List<String> CONTAINER =
      List.of("unshare", "--map-root-user", "--pid", "--kill-child", "sh", "-c");

  @RegisterExtension final World world = new World();

  @Test
  void aHostStartsOnDemandIsFoundAndEndsAStubbornServersFamily() {
    assumeThat(inContainer("true").exitCode()).as("namespaces are allowed").isZero();
    OnDemandHosts.of(world);
    LocalFakeServer server = world.local("a");
    world.configure(server.set("stubborn").set("worker"));
    // The first JVM starts a second, and each looks for the other in /proc.
    world.variables.put("LC_ALL", "C");

    World.Ran ran =
        inContainer(
            """
            "$@" start && pid=$("$@" call a_pid --directory .) && "$@" stop || exit
            worker=$(sed -n 's/^worker //p' ../servers/*/ledger)
            for id in $pid $worker; do kill -0 $id 2>&- && echo left || echo ended; done
            """);

    assertThat(ran.out().lines().skip(1)).as(ran.err()).containsExactly("ended", "ended");
  }

  private World.Ran inContainer(String script) {
    ProcessBuilder builder = Jar.command(world);
    // Its file is named after the process id, which a JVM outside may have too.
    builder.command().add(1, "-XX:-UsePerfData");
    builder.command().addAll(0, List.of(script, "sh"));
    builder.command().addAll(0, CONTAINER);
    return Jar.run(world, builder);
  }
}
