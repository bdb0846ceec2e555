package dev.pluginhost.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pluginhost.testing.Jar;
import dev.pluginhost.testing.LocalFakeServer;
import dev.pluginhost.testing.World;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DemoIT {
  @RegisterExtension final World world = new World();

  @Test
  void theDemoRecoversWithoutTheUsersConfigAndPrintsNoWarning() {
    LocalFakeServer users = world.local("users");
    world.configure(users);

    World.Ran ran = Jar.run(world, Jar.command(world, "demo"));

    assertThat(ran.err()).isEmpty();
    assertThat(ran.exitCode()).isZero();
    assertThat(ran.out())
        .contains(
            "(java) is active",
            "(javascript) is active",
            "todo_add",
            "the process exited",
            "written before the kill",
            "never changed");
    assertThat(users.events("start")).isEmpty();
  }
}
